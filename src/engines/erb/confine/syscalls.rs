//! A seccomp filter for what Landlock leaves open, or closes only on recent kernels: sockets of every
//! kind, new processes, signals, and the modes, owners and times of files.

use std::ffi::{c_int, c_ulong};
use std::io;

use rustix::io::Errno;

/// A system call's number on x86-64 and on AArch64.
type Call = [u32; 2];
const ABSENT: u32 = u32::MAX;
/// The audit number of each of those.
const ARCHITECTURES: [u32; 2] = [0xc000_003e, 0xc000_00b7];

#[rustfmt::skip]
const REFUSED: &[Call] = &[
    // socket, socketpair, connect
    [41, 198], [53, 199], [42, 203],
    // fork, vfork, unshare, setns
    [57, ABSENT], [58, ABSENT], [272, 97], [308, 268],
    // ptrace, process_vm_readv, process_vm_writev, tkill, rt_sigqueueinfo, rt_tgsigqueueinfo, setpriority
    [101, 117], [310, 270], [311, 271], [200, 130], [129, 138], [297, 240], [141, 140],
    // chmod, fchmod, fchmodat, chown, fchown, lchown, fchownat
    [90, ABSENT], [91, 52], [268, 53], [92, ABSENT], [93, 55], [94, ABSENT], [260, 54],
    // truncate, utime, utimes, futimesat, utimensat
    [76, 45], [132, ABSENT], [235, ABSENT], [261, ABSENT], [280, 88],
    // setxattr and removexattr, in three forms each
    [188, 5], [189, 6], [190, 7], [197, 14], [198, 15], [199, 16],
    // add_key, request_key, keyctl, bpf, perf_event_open, memfd_create
    [248, 217], [249, 218], [250, 219], [321, 280], [298, 241], [319, 279],
    // shmget, shmat, shmctl, msgget, msgsnd, msgrcv, msgctl, semget, semop, semctl, mq_open, mq_unlink
    [29, 194], [30, 196], [31, 195], [68, 186], [69, 189], [70, 188], [71, 187], [64, 190], [65, 193],
    [66, 191], [240, 180], [241, 181],
];
const CLONE: Call = [56, 220];
const PRCTL: Call = [157, 167];
const PRLIMIT: Call = [302, 261];
/// kill and tgkill.
const SIGNALS: [Call; 2] = [[62, 129], [234, 131]];
/// Calls from this number on, such as io_uring's and clone3, are said not to exist. Libraries then
/// fall back on older ones.
const FIRST_RECENT: u32 = 424;

const CLONE_THREAD: u32 = 0x1_0000;
const PR_SET_PDEATHSIG: u32 = 1;
const PR_SET_SECCOMP: c_int = 22;
const SECCOMP_MODE_FILTER: c_ulong = 2;

// Classic BPF, and the offsets in the kernel's description of a call.
const LOAD: u16 = 0x20;
const IF_EQUAL: u16 = 0x15;
const IF_AT_LEAST: u16 = 0x35;
const IF_ANY_BIT: u16 = 0x45;
const RETURN: u16 = 0x06;
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const FIRST_ARGUMENT: u32 = 16;
/// Stands for the worker's process id until that is known.
const OWN_ID: u32 = u32::MAX - 1;

/// The operation, how many instructions to skip if it holds and if it does not, and its operand.
#[derive(Clone, Copy)]
#[repr(C)]
struct Instruction(u16, u8, u8, u32);

#[repr(C)]
struct Program(u16, *const Instruction);

unsafe extern "C" {
    fn prctl(option: c_int, ...) -> c_int;
}

#[derive(Clone)]
pub(crate) struct Filter(Vec<Instruction>);

impl Filter {
    /// None on another architecture, or if the kernel has no filters.
    pub(crate) fn new() -> Option<Self> {
        let column = ["x86_64", "aarch64"].iter().position(|name| *name == std::env::consts::ARCH)?;
        // A kernel that has filters gets as far as looking for the program.
        if load(std::ptr::null()).err()?.raw_os_error() != Some(Errno::FAULT.raw_os_error()) {
            return None;
        }
        let fail = |errno: Errno| Instruction(RETURN, 0, 0, 0x5_0000 | errno.raw_os_error() as u32);
        let (allow, refuse) = (Instruction(RETURN, 0, 0, 0x7fff_0000), fail(Errno::PERM));
        let mut program = vec![
            Instruction(LOAD, 0, 0, ARCHITECTURE),
            Instruction(IF_EQUAL, 1, 0, ARCHITECTURES[column]),
            refuse,
            Instruction(LOAD, 0, 0, NUMBER),
            Instruction(IF_AT_LEAST, 0, 1, FIRST_RECENT),
            fail(Errno::NOSYS),
        ];
        program.extend(REFUSED.iter().flat_map(|call| [Instruction(IF_EQUAL, 0, 1, call[column]), refuse]));
        let by_first_argument = [
            (CLONE, IF_ANY_BIT, CLONE_THREAD, allow, refuse),
            (PRCTL, IF_EQUAL, PR_SET_PDEATHSIG, refuse, allow),
            (PRLIMIT, IF_EQUAL, 0, allow, refuse),
        ];
        let signals = SIGNALS.map(|call| (call, IF_EQUAL, OWN_ID, allow, refuse));
        for (call, test, operand, then, otherwise) in by_first_argument.into_iter().chain(signals) {
            program.extend([
                Instruction(IF_EQUAL, 0, 4, call[column]),
                Instruction(LOAD, 0, 0, FIRST_ARGUMENT),
                Instruction(test, 0, 1, operand),
                then,
                otherwise,
            ]);
        }
        program.push(allow);
        Some(Self(program))
    }

    /// Puts the calling process under the filter, without allocating.
    pub(crate) fn install(&mut self) -> io::Result<()> {
        for instruction in self.0.iter_mut().filter(|instruction| instruction.3 == OWN_ID) {
            instruction.3 = std::process::id();
        }
        load(&Program(self.0.len() as u16, self.0.as_ptr()))
    }
}

fn load(program: *const Program) -> io::Result<()> {
    // SAFETY: the kernel only reads the program, and refuses an address that holds none.
    match unsafe { prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
