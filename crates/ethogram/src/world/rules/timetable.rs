//! An index of the deadlines of an agent that has too many timers and threads to search in each step.
//!
//! It is only ever added to. An entry whose timer has stopped is dropped when it comes to the top, and
//! whatever moves deadlines about drops the whole timetable, which is drawn up again when it is needed.

use super::actor::Actor;
use crate::world::data::{Alarm, Deadline, Timer, Wait};

impl Actor<'_> {
    #[inline(always)]
    pub fn has_timetable(&self) -> bool {
        self.program.has.timetables
            && self.queues().is_some_and(|it| it.timetabled.contains(self.row))
    }

    pub fn drop_timetable(&mut self) {
        self.rows.queues.iter_mut().for_each(|queues| queues.timetabled.remove(self.row));
    }

    #[inline(always)]
    pub fn add_to_timetable(&mut self, deadline: Deadline, alarm: Alarm) {
        if self.has_timetable() {
            self.add_entry(deadline, alarm);
        }
    }

    #[inline(never)]
    fn add_entry(&mut self, deadline: Deadline, alarm: Alarm) {
        let (row, (rank, _), frame) = (self.row, self.tie_order(alarm), self.program.layout.frame);
        let timetable = &mut self.queues_mut().timetable[deadline.queue()];
        timetable.push(row, (deadline, rank, alarm), ());
        if timetable.len(row) > 2 * (frame.timers + frame.threads) as usize {
            self.drop_timetable();
        }
    }

    /// The first deadline in time and the first in ticks, if the agent has a timetable.
    #[inline(always)]
    pub fn heads_of_timetable(&mut self) -> Option<[Option<(Deadline, Alarm)>; 2]> {
        if self.program.has.timetables { self.find_heads() } else { None }
    }

    #[inline(never)]
    fn find_heads(&mut self) -> Option<[Option<(Deadline, Alarm)>; 2]> {
        if self.has_kept_timer() {
            return None;
        }
        if !self.has_timetable() {
            let (row, mut all) = (self.row, std::mem::take(&mut self.scratch.deadlines));
            self.each_deadline(true, |deadline, alarm| all.push((deadline, alarm)));
            self.queues_mut().timetable.iter_mut().for_each(|timetable| timetable.clear(row));
            self.queues_mut().timetabled.insert(row);
            all.drain(..).for_each(|(deadline, alarm)| self.add_entry(deadline, alarm));
            self.scratch.deadlines = all;
        }
        Some([0, 1].map(|queue| self.head(queue)))
    }

    fn head(&mut self, queue: usize) -> Option<(Deadline, Alarm)> {
        let row = self.row;
        loop {
            let ((deadline, rank, alarm), ()) = self.queues_mut().timetable[queue].peek(row)?;
            let is_running = match alarm {
                Alarm::After { transition, timer } => {
                    self.is_active(self.program.transition(transition).source)
                        && self.timers()[timer] == Timer::Running(deadline)
                }
                Alarm::Sleep { thread } => self.threads()[thread].wait == Wait::Sleep(deadline),
                Alarm::Mail => false,
            };
            if is_running && self.tie_order(alarm).0 == rank {
                return Some((deadline, alarm));
            }
            self.queues_mut().timetable[queue].pop(row);
        }
    }
}
