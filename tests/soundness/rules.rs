//! For each rule, covers that must pass and covers that must fail. Variables are numbered as they are declared.

use super::accepts;

/// Takes the declarations, and then rows of a claim, a cover and whether that proves it.
pub fn table(declarations: &str, rows: &[(&str, &str, bool)]) {
    let is_wrong = |(claim, cover, holds): &&(&str, &str, bool)| {
        accepts(&format!("{declarations}; prove {claim}"), cover) != *holds
    };
    let wrong: Vec<_> = rows.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn exact() {
    table(
        "state x in [1/3, 1]; noise z ~ normal(0, 1)",
        &[
            ("3*x >= 1", "Rp", true),
            ("3*x >= 1 + 1e-40", "Rp", false),
            ("sign(3*x - 1) >= 1", "Rp", false),
            ("E[sin(x*z)] <= 1", "Rp", true),
            ("E[(x + z)^2] <= x^2 + 1", "Rs", true),
            ("E[(x + z)^2] <= x^2 + 1 - 1e-40", "Rs", false),
            ("3*x >= 1", "Rp(Rp)", false),
        ],
    );
    table(
        "state x",
        &[
            ("(if 0 < x <= 2 then x^3 else 0) <= 8", "Rp", true),
            ("(if 0 < x <= 2 then x^3 else 0) <= 7.99", "Rp", false),
            ("(if x <= 0 or x > 2 then x^3 else 0) <= 8", "Rp", false),
        ],
    );
}

#[test]
fn taylor_models() {
    table(
        "state x in [0, 1]",
        &[
            ("x*(1 - x) <= 0.2501", "Tp2", true),
            ("x*(1 - x) <= 0.2501", "Tp0", false),
            ("x*(1 - x) <= 0.2499", "Tp8", false),
            ("x*(1 - x) <= 1/4 + 1e-30", "Tp2", false),
            ("x*(1 - x) <= 1/4 + 1e-30", "Tp2b128", true),
            ("x*(1 - x) <= 1/4 - 1e-30", "Tp2b128", false),
            ("x <= 2", "Tp17", false),
            ("x <= 2", "Tp1b4096", true),
            ("x <= 2", "Tp1b4097", false),
        ],
    );
}

/// The hats of the table have the means 1/6, 1/2 and 1/3 in u, and 2/3 and 1/3 in w.
#[test]
fn closed_forms_of_a_shifted_root_and_of_a_table() {
    let grid = "table(u, w, (0, 1, 3), (1, 3), (1, 2, 3, 4, 5, 9))";
    let means: [(String, _); _] = [
        ("sqrt(1 + 8*u)".into(), "31/9"),
        ("sqrt(4 - u)".into(), "14/9"),
        (grid.into(), "4"),
        (format!("({grid} + 2)*(if u < 1 then 3 else 0)"), "13/3"),
    ];
    for (integrand, mean) in means {
        let claim = |relation: &str, offset: &str| format!("E[{integrand}] {relation} {mean} + {offset}");
        table(
            "state x; noise u ~ uniform(0, 3); noise w ~ uniform(0, 3)",
            &[
                (&claim("<=", "1e-9"), "Ts0", true),
                (&claim(">=", "-1e-9"), "Ts0", true),
                (&claim("<=", "-1e-9"), "Ts0", false),
            ],
        );
    }
}

#[test]
fn the_peak_of_a_quotient() {
    table(
        "state x",
        &[
            ("x/(1 + x^2) <= 1/2", "Rp", true),
            ("x/(1 + x^2) <= 0.499", "Rp", false),
            ("x^6/(2 + x^2)^6 <= 1/512", "Rp", true),
            ("x^6/(2 + x^2)^6 <= 1/513", "Rp", false),
        ],
    );
}

#[test]
fn orders_of_growth() {
    table(
        "state x in [100, inf)",
        &[
            ("x^3 <= exp(x)", "Gp", true),
            ("log(x) <= sqrt(x)", "Gp", true),
            ("x*sin(x) <= 2*x", "Gp", true),
            ("1e-300*exp(x/1e9) <= x^3", "Gp", false),
            ("x^(1/1000) <= 1e9*log(x)", "Gp", false),
            ("x*sin(x) <= 0.999*x", "Gp", false),
            ("sqrt(1 + exp(x^2/1e6))/(1 + exp(x)) <= 1", "Gp", false),
            ("sqrt(1 + exp(-x^2*sin(x)^2))/(1 + exp(x)) <= 1", "Gp", true),
        ],
    );
    // y is unbounded, but has no order of growth.
    table(
        "state x in [100, inf); state y in [0, inf)",
        &[("x*exp(5 - y) <= 149*x", "Gp", true), ("x*exp(5 - y) <= 148*x", "Gp", false)],
    );
}

#[test]
fn plans() {
    table(
        "state x in [0, 1]; noise u ~ uniform(0, 1); noise z ~ exponential(1); noise k ~ poisson(1)",
        &[
            ("E[sin(u)] <= 0.4598", "Tp8[.]", true),
            ("E[sin(u)] <= 0.4596", "Tp8[.]", false),
            ("E[sin(u)] <= 0.4598", "Tp8[h.@0.75;..]", true),
            ("E[sin(u)] <= 0.4598", "Tp8[h.]", false),
            ("E[sin(u)] <= 0.4598", "Tp8", false),
            ("E[sin(u)] <= 0.4598", "Tp8[@2;..]", true),
            ("E[sin(u)] >= 0.4598", "Tp8[@2;..]", false),
            ("E[sin(u)] >= 0.4598", "Tp8[@-1;..]", false),
            ("E[sin(u)] <= 1", "Tp8[@nan;..]", false),
            ("E[cos(u)/sqrt(u)] <= 2.1", "Tp2[<]", true),
            ("E[cos(u)/u] <= 1e9", "Tp2[<]", false),
            ("E[cos(u)/sqrt(u)] <= 9", "Tp2[h.<]", false),
            ("E[1/(1 + z)] <= 0.7", "Tp8[@2;h..@4;.>]", true),
            ("E[1/(1 + z)] <= 0.59", "Tp8[@2;h..@4;.>]", false),
            ("E[1/(1 + z)] <= 9", "Tp8[.]", false),
            ("E[1/(1 + z)] <= 9", "Tp8[>]", false),
            ("E[exp(z)/(1 + z)] <= 1e9", "Tp8[@2;.>]", false),
            ("E[1/(1 + k)] <= 0.6322", "Tp0[k20;]", true),
            ("E[1/(1 + k)] <= 0.632", "Tp0[k20;]", false),
            ("E[1/(1 + k)] <= 0.6", "Tp0[k2;]", false),
            ("E[exp(k^2/100)] <= 1e9", "Tp0[k20;]", false),
        ],
    );
}

#[test]
fn split_and_cut() {
    table(
        "state x in [-1, 1]",
        &[
            ("x*sign(x) >= 0", "S0(Rp Rp)", true),
            ("x*sign(x) >= 0", "S0(Rp)", false),
            ("x*sign(x) >= 0", "S0", false),
            ("x <= 1", "S0,2(Rp Rp)", false),
            ("x <= 1", "S1(Rp Rp)", false),
            ("x <= 0", "S0,0(Rp Rp)", false),
            ("x*sign(x) >= 0", "C0,0(Rp Rp Rp)", true),
            ("sign(x)^2 >= 1", "C0,0(Rp Rp)", false),
            ("sign(x)^2 >= 1", "C0,0(Rp Rp Rp)", false),
            ("sign(x)^2 >= 1", "S0(Rp Rp)", false),
        ],
    );
    let claim = "E[sign(z)^2] >= 1";
    table("state x; noise z ~ normal(0, 1)", &[(claim, "P(C1,0(Rp Rp))", true)]);
    table("state x; noise z ~ discrete(-1: 1/3, 0: 1/3, 1: 1/3)", &[(claim, "P(C1,0(Rp Rp))", false)]);
}

#[test]
fn atoms() {
    table(
        "state x; noise z ~ discrete(-1: 1/2, 2: 1/2); noise k ~ poisson(1); noise u ~ uniform(0, 1)",
        &[
            ("E[z^2] >= 1", "P(A1(Rp Rp))", true),
            ("E[z^2] >= 1", "P(Rp)", false),
            ("E[z] <= 0", "P(A1(Rp))", false),
            ("E[abs(k - 1/2)] >= 1/2", "P(A2(Rp Rp))", true),
            ("E[k] <= 0", "P(A2(Rp))", false),
            ("E[u] <= 1", "P(A3(Rp Rp))", false),
            ("E[z] <= 2", "P(N1(Rp))", false),
        ],
    );
}

#[test]
fn simplify_and_cancel() {
    table(
        "state x in [-1, 1]",
        &[
            ("abs(x) + max(x, 0) >= x", "S0(Rp B(Rp))", true),
            ("abs(x) <= x", "S0(B(Rp) B(Rp))", false),
            ("sin(x)^2 + cos(x)^2 <= 1", "Z(Rp)", true),
            ("sin(x)^2 + cos(x)^2 <= 1", "Rs", false),
            ("sigmoid(x) + sigmoid(-x) <= 1", "Z(Rp)", true),
            ("sin(x)^2 + cos(2*x)^2 <= 1", "Z(Rp)", false),
            ("sqrt(x^2) <= x", "Z(Rp)", false),
        ],
    );
    table(
        "state x in [0, 1]; state y in [0, 1]",
        &[
            ("(1 - sign(x - y)^2)*(x^2 - y^2) <= 0", "Z(Rs)", true),
            ("(1 - sign(x - y)^2)*(x^2 - y^2) <= 0", "Rs", false),
            ("(1 - sign(x - y)^2)*(x - y^2) <= 0", "Z(Rs)", false),
            ("(if x >= y then x^2 - y^2 else 0) <= 0", "Z(Rs)", false),
        ],
    );
}

#[test]
fn constants() {
    table(
        "state x in [0, 1]; noise u ~ uniform(0, 1)",
        &[
            ("E[x*sin(u)] <= 0.46", "K[.](Rs)", true),
            ("E[x*sin(u)] <= 0.459", "K[.](Rs)", false),
            ("E[x*sin(u)] <= 1", "K(Rs)", false),
            ("E[sin(u)] - E[sin(u^2)] <= 0", "K[.][.](Rs)", false),
            ("E[cos(u)/u] <= 1e9", "K[<](Rs)", false),
        ],
    );
}

#[test]
fn monotone() {
    table(
        "state x in [0, 1]",
        &[
            ("sin(x) <= x", "Mp0<(Rp Rp)", true),
            ("sin(x) <= x", "Mp0>(Rp Rp)", false),
            ("sin(x) >= x", "Mp0<(Rp Rp)", false),
            ("sin(x) + 1e-9 <= x", "Mp0<(Rp Rp)", false),
            ("sign(x) <= x", "Mp0<(Rp Rp)", false),
            ("(if x > 1/2 then 1 else 0) <= x", "Mp0<(Rp Rp)", false),
            ("1/(2*x - 1) <= 0", "Mp0<(Rp Rp)", false),
        ],
    );
}

#[test]
fn pointwise() {
    table(
        "state x in [0, 1]; noise z ~ normal(0, 1)",
        &[
            ("E[sin(z) + x*z^2] <= x*E[z^2] + 1", "P(Rp)", true),
            ("E[sin(z)^2] <= 0.4", "P(Rp)", false),
            ("E[z^2] <= E[z]^2", "P(Rp)", false),
            ("E[z^3*z] <= E[z^3]*E[z]", "P(Rp)", false),
        ],
    );
}

#[test]
fn charts() {
    table("state x in (-inf, -2]", &[("x <= -2", "N0(Rp)", true), ("x >= 0", "N0(Rp)", false)]);
    table(
        "state x in [0, 1/100]",
        &[
            ("(if x > 0 then x*log(x) else 0) >= -1/10", "C0,0(Rp I0<(Gp))", true),
            ("(if x > 0 then log(x) else 0) >= -1e9", "C0,0(Rp I0<(Gp))", false),
            ("sign(x) >= 1", "I0<(Rp)", false),
        ],
    );
    table(
        "state x, y in [2, inf); state w in [3, inf)",
        &[
            ("max(x/y, y/x) >= 1", "Q0,1(Rp Rp)", true),
            ("x/y >= 1", "Q0,1(Rp Rp)", false),
            ("x/y >= 1", "Q0,1(Rp)", false),
            ("max(x/w, w/x) >= 1", "Q0,2(Rp Rp)", false),
            ("abs(x - y) >= x - y", "D0,1(Rp Rp)", true),
            ("x >= y", "D0,1(Rp Rp)", false),
            ("x >= 2", "D0,0(Rp Rp)", false),
        ],
    );
}

#[test]
fn phases() {
    let sixteenths = (0..4).fold("Tp4".to_string(), |half, _| format!("S2016({half} {half})"));
    let cover = &format!("O({sixteenths})");
    table(
        "state x in [2, inf)",
        &[
            ("sin(x) + cos(x) <= 1.5", cover, true),
            ("sin(x) + cos(x) <= 1.41", cover, false),
            ("sin(x/2) + sin(x/3) >= -1.5", cover, false),
            ("x >= 2", "O(Rp)", false),
        ],
    );
}

#[test]
fn linearise() {
    let cover = "L0,4,4,1/2,1(X4(Gs))";
    table(
        "state x in [1000, inf); noise z ~ normal(-1, 1); noise c ~ cauchy(-1, 1)",
        &[
            ("E[(1 + (x + z)^2)^(1/4)] <= (1 + x^2)^(1/4) - 0.49/sqrt(x)", cover, true),
            ("E[(1 + (x + z)^2)^(1/4)] <= (1 + x^2)^(1/4) - 0.501/sqrt(x)", cover, false),
            ("E[(1 + (x + z)^2)^(1/4)] <= (1 + x^2)^(1/4)", "L0,0,4,1/2,1(X4(Gs))", false),
            ("E[(1 + (x + c)^2)^(1/4)] <= (1 + x^2)^(1/4)", cover, false),
            ("E[if z > x then 1 else 0] <= 0", cover, false),
            ("E[if z > x then 1 else 0] <= 200/x^4", cover, true),
        ],
    );
    // The slope of the exponent tends to 15, and the mean is about 1e18 at x = 8.
    let cover = "L0,1,1,1/2,1(Gs)";
    let mean = |limit: &str| format!("E[if z > x then exp(z*atan(x)^6) else 0] <= {limit}");
    table(
        "state x in [2, inf); noise z ~ normal(0, 1)",
        &[(&mean("1e60"), cover, true), (&mean("1e15"), cover, false)],
    );
}

#[test]
fn expand_and_rescale() {
    table(
        "state x in [100, inf); noise u ~ uniform(0, 1)",
        &[
            ("sqrt(x^2 + x) <= x + 1/2", "X4(Gp)", true),
            ("sqrt(x^2 + x) <= x + 1/2", "Gp", false),
            ("sqrt(x^2 + x) <= x + 1/2 - 1e-30", "X4(Gp)", false),
            ("log(1 + 1/x) >= 1/x - 1/(2*x^2)", "X6(Gp)", true),
            ("log(1 + 1/x) <= 1/x - 1/(2*x^2)", "X2(Gp)", false),
            ("x >= 0", "X9(Rp)", false),
            ("E[sqrt(1 + x^2*(1 + u^2))] <= 1.2*x", "H(Tp4[h..])", true),
            ("E[sqrt(1 + x^2*(1 + u^2))] <= 1.14*x", "H(Tp4[h..])", false),
            ("E[softplus(x*u - x/2 + 1)] <= 0.2*x", "H(Tp4[h..h..])", true),
            ("E[softplus(x*u - x/2 + 1)] <= 0.13*x", "H(Tp4[h..h..])", false),
            ("E[sigmoid(x*u - x/2)] <= 0.76", "H(Tp4[h..])", true),
            ("E[sigmoid(x*u - x/2)] <= 0.499", "H(Tp4[h..])", false),
            ("E[max(1 - abs(x*u - x/2), 0)] <= 0.0099", "H(Tp4[h..h..])", false),
        ],
    );
}

#[test]
fn poisson_atoms_with_jumps() {
    // The first atom has the mass 0.367879, and those from the 13th on have 8.3e-10.
    table(
        "state x in [1/4, 3/4]; noise k ~ poisson(1)",
        &[
            ("E[if k < x then 1 else 0] <= 0.36788", "Ts2[k20;]", true),
            ("E[if k < x then 1 else 0] <= 0.36787", "Ts2[k20;]", false),
            ("E[if k > x + 11 then 1 else 0] <= 8.4e-10", "Ts2[k30;]", true),
            ("E[if k > x + 11 then 1 else 0] <= 8.3e-10", "Ts2[k30;]", false),
            ("E[if k > x + 11 then 1 else 0] <= 8.3e-10", "Ts2[k2;]", false),
        ],
    );
}
