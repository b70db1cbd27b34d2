//! `--view`: runs in real time, draws the stage in the terminal, and passes the keys and mouse to it.

mod camera;
mod draw;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use camera::Camera;
use ethogram_stage::Input;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers, MouseEventKind};
use ratatui::crossterm::execute;

use super::session::Session;
use crate::failure::Failure;

/// Thirty frames a second is as smooth as a terminal gets.
const FRAME: Duration = Duration::from_millis(33);

/// Why a run is over, if it is.
pub type Ending<'a> = &'a dyn Fn(&Session) -> Option<&'static str>;

struct View<'a> {
    session: &'a mut Session,
    ending: Ending<'a>,
    camera: Camera,
    is_paused: bool,
    is_closed: bool,
}

pub fn check_terminal() -> Result<(), Failure> {
    let message = "--view needs a terminal; for a file or a pipe, use --json";
    io::stdout().is_terminal().then_some(()).ok_or_else(|| Failure::Usage(message.into()))
}

/// Shows the run until the viewer quits. A run that is over stays on the screen.
pub fn show(session: &mut Session, step: Duration, ending: Ending<'_>) -> Result<(), Failure> {
    let camera = Camera::around(session.stage.picture().bounds());
    let mut view = View { session, ending, camera, is_paused: false, is_closed: false };
    let shown = ratatui::try_init().map_err(Failure::from).and_then(|mut terminal| {
        execute!(io::stdout(), event::EnableMouseCapture)?;
        view.play(&mut terminal, step)
    });
    // The terminal is put back whatever has happened.
    let restored = execute!(io::stdout(), event::DisableMouseCapture).and(ratatui::try_restore());
    shown.and(Ok(restored?))
}

impl View<'_> {
    fn play(&mut self, terminal: &mut DefaultTerminal, step: Duration) -> Result<(), Failure> {
        let (mut owed, mut began) = (Duration::ZERO, Instant::now());
        while !self.is_closed {
            let mode = (self.ending)(self.session).or(self.is_paused.then_some("paused"));
            terminal.draw(|frame| draw::all(frame, &self.session.stage, &mut self.camera, mode))?;
            while !self.is_closed && event::poll(FRAME.saturating_sub(began.elapsed()))? {
                self.handle(event::read()?)?;
            }
            let passed = std::mem::replace(&mut began, Instant::now()).elapsed();
            // A crowd that cannot keep up runs slowly, and does not rush later.
            owed =
                if mode.is_some() { Duration::ZERO } else { (owed + passed).min(step + 4 * FRAME) };
            while !self.is_paused && owed >= step && began.elapsed() < FRAME {
                owed -= step;
                self.step()?;
            }
        }
        Ok(())
    }

    fn step(&mut self) -> Result<(), Failure> {
        if (self.ending)(self.session).is_none() { self.session.advance() } else { Ok(()) }
    }

    fn handle(&mut self, event: Event) -> Result<(), Failure> {
        match event {
            Event::Key(key) if !key.is_release() => match key.code {
                KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                    self.is_closed = true
                }
                KeyCode::Char('q') | KeyCode::Esc => self.is_closed = true,
                KeyCode::Char(' ') => self.is_paused = !self.is_paused,
                KeyCode::Char('.') => {
                    self.is_paused = true;
                    self.step()?;
                }
                KeyCode::Char('+' | '=') => self.camera.zoom(1.5),
                KeyCode::Char('-') => self.camera.zoom(1.0 / 1.5),
                KeyCode::Left => self.camera.pan([-1.0, 0.0]),
                KeyCode::Right => self.camera.pan([1.0, 0.0]),
                KeyCode::Up => self.camera.pan([0.0, 1.0]),
                KeyCode::Down => self.camera.pan([0.0, -1.0]),
                KeyCode::Home => {
                    self.camera = Camera::around(self.session.stage.picture().bounds())
                }
                KeyCode::Enter => self.session.stage.input(Input::Action)?,
                // Few terminals say when a key comes up, so each stroke is a whole click.
                KeyCode::Char(button) => {
                    self.session.stage.input(Input::Press(button.into()))?;
                    self.session.stage.input(Input::Release(button.into()))?;
                }
                _ => {}
            },
            Event::Mouse(mouse) => {
                let Some(point) = self.camera.point_at(mouse.column, mouse.row) else {
                    return Ok(());
                };
                self.session.stage.input(Input::Cursor(point))?;
                if let MouseEventKind::Down(_) = mouse.kind {
                    self.session.stage.input(Input::Aim(point))?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
