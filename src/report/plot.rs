//! Curves and heat maps as SVG.

use std::ops::Range;

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

/// plotters rounds to whole units, so a picture is drawn with this many to a pixel, which keeps its curves smooth.
const PIXEL: u32 = 4;
const SIZE: (u32, u32) = (720 * PIXEL, 340 * PIXEL);
const FONT: (&str, u32) = ("sans-serif", 17 * PIXEL);
const LEGEND_WIDTH: u32 = 110 * PIXEL;
const LEGEND_BANDS: u32 = 48;
pub const CERTIFIED: RGBColor = RGBColor(31, 96, 168);
pub const SIMULATED: RGBColor = RGBColor(200, 100, 20);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A box in the plane, and a value on it.
pub type Tile = ([(f64, f64); 2], f64);

/// What is plotted along an axis.
#[derive(Clone, Copy)]
pub enum Axis<'a> {
    Linear(&'a str),
    /// The values are logarithms to base 10.
    Logarithmic(&'a str),
}

impl Axis<'_> {
    fn name(&self) -> &str {
        let (Self::Linear(name) | Self::Logarithmic(name)) = self;
        name
    }

    fn label(self, value: f64, range: &Range<f64>) -> String {
        // Ticks are computed in doubles, so one may miss 0 or a whole number by a little.
        let span = range.end - range.start;
        let is_near = |mark: f64| (value - mark).abs() < span * 1e-9;
        match self {
            Self::Linear(_) if is_near(0.0) => "0".into(),
            Self::Logarithmic(_) if span >= 2.0 && !is_near(value.round()) => String::new(),
            Self::Linear(_) => short(value),
            Self::Logarithmic(_) if value.abs() < 300.0 => short(10f64.powf(value)),
            Self::Logarithmic(_) => format!("1e{value:.0}"),
        }
    }
}

fn short(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if (1e-3..1e5).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// A range around the values that is wide enough to be divided, if they are of a size to be drawn.
fn extent(values: impl Iterator<Item = f64>) -> Option<Range<f64>> {
    let (low, high) = values.minmax().into_option()?;
    let size = low.abs().max(high.abs());
    let pad = if high - low > (size * 1e-3).max(1e-100) {
        0.0
    } else if size > 1e-100 {
        size / 10.0
    } else {
        1.0
    };
    (size < 1e100).then_some(low - pad..high + pad)
}

/// A line through the finite points. With `is_filled`, the area down to 0 is shaded.
pub fn curve(axes: [Axis; 2], points: &[(f64, f64)], colour: RGBColor, is_filled: bool) -> Option<String> {
    let points = points.iter().copied().filter(|(x, y)| x.is_finite() && y.is_finite()).collect_vec();
    let across = extent(points.iter().map(|point| point.0))?;
    let up = extent(points.iter().map(|point| point.1).chain(is_filled.then_some(0.0)))?;
    let pad = (up.end - up.start) / 25.0;
    let up = if is_filled { 0.0 } else { up.start - pad }..up.end + pad;
    svg(|area| {
        let mut chart = chart(area, axes, [across.clone(), up])?;
        if is_filled {
            let outline = points.iter().copied().chain([(across.end, 0.0), (across.start, 0.0)]).collect_vec();
            chart.draw_series([Polygon::new(outline, colour.mix(0.15))])?;
        }
        chart.draw_series(LineSeries::new(points, colour.stroke_width(2 * PIXEL))).map(drop)
    })
}

/// Coloured boxes, with a scale for `value` beside them.
pub fn heat_map(axes: [Axis; 2], value: Axis, tiles: &[Tile]) -> Option<String> {
    let tiles = tiles.iter().filter(|(_, value)| value.is_finite()).collect_vec();
    let side = |k: usize| extent(tiles.iter().flat_map(|(sides, _)| [sides[k].0, sides[k].1]));
    let (sides, values) = ([side(0)?, side(1)?], extent(tiles.iter().map(|tile| tile.1))?);
    let shade = |value: f64| ViridisRGB::get_color((value - values.start) / (values.end - values.start)).filled();
    svg(|area| {
        let (map, legend) = area.split_horizontally(SIZE.0 - LEGEND_WIDTH);
        let boxes = tiles.iter().map(|([x, y], value)| Rectangle::new([(x.0, y.0), (x.1, y.1)], shade(*value)));
        chart(&map, axes, sides)?.draw_series(boxes)?;
        let mut frame = ChartBuilder::on(&legend);
        frame.margin_top(14 * PIXEL).margin_bottom(60 * PIXEL).right_y_label_area_size(90 * PIXEL);
        let mut scale = frame.build_cartesian_2d(0.0..1.0, values.clone())?;
        let label = |at: &f64| value.label(*at, &values);
        let mut mesh = scale.configure_mesh();
        mesh.disable_mesh().set_all_tick_mark_size(4 * PIXEL);
        mesh.y_labels(6).y_label_formatter(&label).y_desc(value.name()).label_style(FONT).draw()?;
        let level = |band: u32| values.start + (values.end - values.start) * f64::from(band) / f64::from(LEGEND_BANDS);
        let band = |band| Rectangle::new([(0.0, level(band)), (1.0, level(band + 1))], shade(level(band)));
        scale.draw_series((0..LEGEND_BANDS).map(band)).map(drop)
    })
}

fn chart<'a, 'b>(area: &'a Area<'b>, [x, y]: [Axis; 2], [across, up]: [Range<f64>; 2]) -> Drawn<Chart<'a, 'b>> {
    let mut frame = ChartBuilder::on(area);
    frame.margin(14 * PIXEL).margin_right(24 * PIXEL).x_label_area_size(46 * PIXEL).y_label_area_size(80 * PIXEL);
    let mut chart = frame.build_cartesian_2d(across.clone(), up.clone())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08).stroke_width(PIXEL))
        .axis_style(BLACK.stroke_width(PIXEL))
        .set_all_tick_mark_size(4 * PIXEL)
        .label_style(FONT)
        .x_labels(9)
        .y_labels(8)
        .x_desc(x.name())
        .y_desc(y.name())
        .x_label_formatter(&|at| x.label(*at, &across))
        .y_label_formatter(&|at| y.label(*at, &up))
        .draw()?;
    Ok(chart)
}

fn svg(draw: impl FnOnce(&Area) -> Drawn<()>) -> Option<String> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
    area.fill(&WHITE).and_then(|()| draw(&area)).and_then(|()| area.present()).ok()?;
    drop(area);
    let shown = |scale| format!(r#"width="{}" height="{}""#, SIZE.0 / scale, SIZE.1 / scale);
    Some(text.replacen(&shown(1), &shown(PIXEL), 1))
}
