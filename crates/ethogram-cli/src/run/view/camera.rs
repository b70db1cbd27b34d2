//! Which part of the stage is on the screen.

use ratatui::layout::{Position, Rect};

/// A terminal's cell is about twice as high as it is wide.
const CELL_HEIGHT: f64 = 2.0;
/// What is left around the scene, so that a lone agent has room to move.
const MARGIN: f64 = 1.5;

pub struct Camera {
    centre: [f64; 2],
    /// Half of the width and height that must be in view.
    reach: [f64; 2],
    /// Where the stage was last drawn.
    pub screen: Rect,
}

impl Camera {
    pub fn around(bounds: Option<[[f32; 2]; 2]>) -> Self {
        let finite = |part: f32| f64::from(part.clamp(f32::MIN, f32::MAX));
        let [low, high] = bounds.unwrap_or_default().map(|corner| corner.map(finite));
        let centre = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
        let reach = [0, 1].map(|axis| ((high[axis] - low[axis]) / 2.0 + MARGIN).max(5.0));
        Self { centre, reach, screen: Rect::ZERO }
    }

    pub fn zoom(&mut self, factor: f64) {
        self.reach = self.reach.map(|it| (it / factor).clamp(0.1, 1e9));
    }

    /// By a quarter of the view.
    pub fn pan(&mut self, direction: [f64; 2]) {
        self.centre =
            [0, 1].map(|axis| self.centre[axis] + direction[axis] * self.reach[axis] / 2.0);
    }

    /// How much of the stage is in the width of one cell.
    pub fn scale(&self) -> f64 {
        let [width, height] = self.size();
        (2.0 * self.reach[0] / width).max(2.0 * self.reach[1] / height)
    }

    /// In widths of a cell.
    fn size(&self) -> [f64; 2] {
        let Rect { width, height, .. } = self.screen;
        [f64::from(width.max(1)), f64::from(height.max(1)) * CELL_HEIGHT]
    }

    /// The lowest and highest x in view, then the same for y. Circles stay round.
    pub fn spans(&self) -> [[f64; 2]; 2] {
        let half = self.size().map(|it| it * self.scale() / 2.0);
        [0, 1].map(|axis| [self.centre[axis] - half[axis], self.centre[axis] + half[axis]])
    }

    /// The point in the middle of a cell, if that shows the stage.
    pub fn point_at(&self, column: u16, row: u16) -> Option<[f32; 2]> {
        let ([[left, _], [_, top]], screen) = (self.spans(), self.screen);
        let x = left + (f64::from(column) - f64::from(screen.x) + 0.5) * self.scale();
        let y = top - (f64::from(row) - f64::from(screen.y) + 0.5) * self.scale() * CELL_HEIGHT;
        let point = [x as f32, y as f32];
        let is_real = point.iter().all(|part| part.is_finite());
        (is_real && screen.contains(Position::new(column, row))).then_some(point)
    }
}
