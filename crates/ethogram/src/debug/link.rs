//! The game's side of attaching: the public calls, and what a tick does for a studio.

use std::sync::Arc;

use super::listener::Listener;
use super::{answer, check_values, keep_journal, remember, with_journal};
use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::runtime::{Link, Studio, World};

impl<H: Lent + ?Sized> World<H> {
    /// Lets the studio attach, to watch and pause the agents, change them and push reloads.
    /// It gives the address to attach to, which ends in a random token. Needs the `debug` feature.
    ///
    /// The world listens on this port of the loopback interface until it is dropped; 0 is any free
    /// port. A second call gives the same address. The studio is answered as each tick begins, and
    /// the game never waits for it.
    ///
    /// ```
    /// let mut world = ethogram::World::<()>::new(0);
    /// println!("ethogram-studio . --attach {}", world.listen(0)?);
    /// # Ok::<(), ethogram::Error>(())
    /// ```
    pub fn listen(&mut self, port: u16) -> Result<String, Error> {
        let link = match self.link.take() {
            Some(link) => link,
            None => {
                let listener = Listener::open(port).map_err(|error| {
                    let message = format_args!("cannot listen on port {port}: {error}");
                    Error::new(ErrorKind::Listen, message)
                })?;
                Link::new(Arc::new(listener))
            }
        };
        Ok(self.link.insert(link).studio.address())
    }

    /// Answers an attached studio without a tick, for a world that is paused or only takes events.
    /// Needs the `debug` feature.
    ///
    /// Returns whether the studio has reloaded any machine since the last call, here or in a tick.
    pub fn answer_studio(&mut self, host: &mut H::Data<'_, '_>) -> bool {
        self.check_for_studio(host);
        self.link.as_mut().is_some_and(|link| std::mem::take(&mut link.has_reloaded))
    }

    /// Whether the studio has paused the agents, by hand or at a break. Needs the `debug` feature.
    ///
    /// Meanwhile a tick only answers the studio, and no time passes. Ask this to hold the rest of
    /// the game still too. It is false for the one tick of a step, and once the studio has gone.
    ///
    /// ```
    /// # let (mut world, mut move_bodies) = (ethogram::World::<()>::new(0), || ());
    /// if !world.is_paused_by_studio() {
    ///     move_bodies();
    /// }
    /// world.tick(ethogram::TimeStep::hz(60), &mut ());
    /// ```
    pub fn is_paused_by_studio(&self) -> bool {
        self.engine.common.tap.is_some() && {
            check_values(self);
            with_journal(self, |journal| journal.pause.is_on())
        }
    }
}

impl<H: Lent + ?Sized> Studio<H> for Listener {
    fn address(&self) -> String {
        Listener::address(self)
    }

    fn admits_tick(&self, world: &World<H>, group: Option<&str>) -> bool {
        world.engine.common.tap.is_none() || {
            check_values(world);
            remember(world);
            with_journal(world, |journal| journal.pause.admits(group))
        }
    }

    fn attend(&self, world: &mut World<H>, host: &mut H::Data<'_, '_>) {
        let Some(news) = self.has_news().then(|| self.news()).flatten() else { return };
        if news.is_attached {
            keep_journal(world);
        } else {
            world.engine.common.tap = None;
            world.engine.common.observed = world.observer.is_some();
        }
        if let Some((request, reply)) = news.question {
            // There is room for it, unless the studio has gone.
            _ = reply.try_send(answer(world, request, host));
        }
    }
}
