//! False statements that come close to passing.

use super::{accepts, accepts_for, try_model};

/// A mean over the noise would not show that it depends on the parameter, so no change of coordinates would reach it.
#[test]
fn a_poisson_mean_holds_no_parameter() {
    let error = try_model("state x; param p in [1, pi]; noise k ~ poisson(p); prove E[k] <= 1").unwrap_err();
    assert!(error.message.contains("free of parameters"), "{error:?}");
}
