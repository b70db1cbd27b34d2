//! The thread's floating-point mode, which engines often set to flush tiny numbers to zero.

/// While this lives, the thread rounds to nearest, keeps tiny numbers and traps on nothing. All code
/// that computes for a machine runs under one, so that its bits are the same in any host.
pub(crate) struct StandardFloats {
    /// The host's mode, if that is another.
    hosts: Option<u64>,
}

impl StandardFloats {
    #[inline(always)]
    pub fn enter() -> Self {
        let mode = register::read();
        let hosts = (mode & register::CONTROLS != register::STANDARD).then_some(mode);
        hosts.inspect(|mode| register::write(mode & !register::CONTROLS | register::STANDARD));
        Self { hosts }
    }

    /// Whether what the host has computed on this thread may have been rounded in another way.
    #[inline(always)]
    pub fn has_replaced_another(&self) -> bool {
        self.hosts.is_some()
    }
}

impl Drop for StandardFloats {
    #[inline(always)]
    fn drop(&mut self) {
        self.hosts.into_iter().for_each(register::write);
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "determinism needs the mode, and portable Rust cannot reach it")]
mod register {
    use std::arch::asm;

    pub const CONTROLS: u64 = 0xffc0;
    pub const STANDARD: u64 = 0x1f80;

    #[inline(always)]
    pub fn read() -> u64 {
        let mut mode = 0_u32;
        // SAFETY: it writes four bytes to `mode`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack, preserves_flags)) };
        mode.into()
    }

    #[cold]
    pub fn write(mode: u64) {
        // SAFETY: the mode is the one that Rust assumes, or that in which the host made its call.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(mode as u32), options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
#[expect(unsafe_code, reason = "determinism needs the mode, and portable Rust cannot reach it")]
mod register {
    use std::arch::asm;

    /// Flushing, rounding, and the bits that turn traps on.
    pub const CONTROLS: u64 = 0x1c0_9f03;
    pub const STANDARD: u64 = 0;

    #[inline(always)]
    pub fn read() -> u64 {
        let mode;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack, preserves_flags)) };
        mode
    }

    #[cold]
    pub fn write(mode: u64) {
        // SAFETY: the mode is the one that Rust assumes, or that in which the host made its call.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

/// WebAssembly has only the one mode.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub const CONTROLS: u64 = 1;
    pub const STANDARD: u64 = 0;

    pub fn read() -> u64 {
        STANDARD
    }

    pub fn write(_: u64) {}
}

#[cfg(all(test, feature = "lang", target_arch = "x86_64"))]
mod tests {
    use super::register;
    use crate::{Library, TimeStep, World};

    #[test]
    fn a_run_is_the_same_in_any_mode_and_leaves_the_mode_as_it_was() {
        let source = "const TINY = 1e-30 * 1e-10
            machine M { var v = 1.0; var tiny = TINY; var third = 1.0 / 3.0
                state Moving { update { v *= 0.9 }; when v == 0.0 -> Still }; state Still { } }";
        // Flush to zero with denormals as zero, and rounding toward zero.
        let runs = [0x1f80, 0x9fc0, 0x7f80].map(|mode| {
            register::write(mode);
            let machines = Library::<()>::parse("m.fsm", source).unwrap().link().unwrap();
            let (machine, mut world) = (machines.get("M").unwrap(), World::new(0));
            let agents = world.spawn_all([&machine; 8], &mut ()).unwrap();
            (0..1200).for_each(|_| world.tick(TimeStep::hz(60), &mut ()).check().unwrap());
            let after = register::read() & register::CONTROLS;
            register::write(register::STANDARD);
            assert_eq!(after, mode);
            (world.agent(agents[0]).unwrap().is_in("Moving"), world.checksum())
        });
        assert_eq!(runs, [(true, runs[0].1); 3]);
    }
}
