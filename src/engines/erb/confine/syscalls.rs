//! The seccomp filters, for what Landlock leaves open or closes only on recent kernels: sockets of every kind, new
//! processes, signals, and the modes, owners and times of files.

use std::collections::BTreeMap;
use std::io;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

#[rustfmt::skip]
const REFUSED: &[i64] = &[
    libc::SYS_socket, libc::SYS_socketpair, libc::SYS_connect,
    libc::SYS_unshare, libc::SYS_setns,
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_setpriority,
    libc::SYS_tkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat,
    libc::SYS_truncate, libc::SYS_utimensat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
    libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_memfd_create,
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl,
    libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_semget, libc::SYS_semop, libc::SYS_semctl, libc::SYS_mq_open, libc::SYS_mq_unlink,
];

/// Older forms of those, which later architectures lack.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const REFUSED_OLD_FORMS: &[i64] = &[
    libc::SYS_fork, libc::SYS_vfork, libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown,
    libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_OLD_FORMS: &[i64] = &[];

/// Calls up to this one exist. Later ones, such as io_uring's and clone3, are said not to, and libraries then fall
/// back on older ones. That also covers x32, whose calls have other numbers than those refused above.
const LAST_KNOWN: i64 = libc::SYS_rseq;

/// Stands for the worker's process id, which is known only after the fork.
const OWN_ID: u32 = u32::MAX - 1;

#[derive(Clone)]
pub(super) struct Filters([BpfProgram; 2]);

impl Filters {
    /// Returns `None` if the kernel has no filters.
    pub(super) fn new() -> Option<Self> {
        if !kernel_has_filters() {
            return None;
        }
        let known = (0..=LAST_KNOWN).map(|call| (call, Vec::new())).collect();
        let absent = SeccompAction::Errno(libc::ENOSYS as u32);
        let refuse = SeccompAction::Errno(libc::EPERM as u32);
        Some(Self([
            compile(known, SeccompAction::Allow, absent)?,
            compile(refusals()?, refuse, SeccompAction::Allow)?,
        ]))
    }

    /// Puts the calling process under the filters, without allocating.
    pub(super) fn install(&mut self) -> io::Result<()> {
        for program in &mut self.0 {
            for instruction in program.iter_mut().filter(|instruction| instruction.k == OWN_ID) {
                instruction.k = std::process::id();
            }
            seccompiler::apply_filter(program).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }
}

/// The calls to refuse. One that has a rule is refused only if its first argument matches.
fn refusals() -> Option<BTreeMap<i64, Vec<SeccompRule>>> {
    let by_first_argument = [
        // A thread may start, and a process may not.
        (libc::SYS_clone, SeccompCmpOp::MaskedEq(libc::CLONE_THREAD as u64), 0),
        (libc::SYS_prctl, SeccompCmpOp::Eq, libc::PR_SET_PDEATHSIG as u32),
        // To prlimit, 0 is the caller.
        (libc::SYS_prlimit64, SeccompCmpOp::Ne, 0),
        (libc::SYS_kill, SeccompCmpOp::Ne, OWN_ID),
        (libc::SYS_tgkill, SeccompCmpOp::Ne, OWN_ID),
    ];
    let mut refusals: BTreeMap<_, _> =
        REFUSED.iter().chain(REFUSED_OLD_FORMS).map(|&call| (call, Vec::new())).collect();
    for (call, test, operand) in by_first_argument {
        let condition = SeccompCondition::new(0, SeccompCmpArgLen::Dword, test, operand.into()).ok()?;
        refusals.insert(call, vec![SeccompRule::new(vec![condition]).ok()?]);
    }
    Some(refusals)
}

fn compile(
    rules: BTreeMap<i64, Vec<SeccompRule>>,
    listed: SeccompAction,
    others: SeccompAction,
) -> Option<BpfProgram> {
    let architecture = std::env::consts::ARCH.try_into().ok()?;
    SeccompFilter::new(rules, others, listed, architecture).ok()?.try_into().ok()
}

/// A kernel that has filters gets as far as looking for the program, and finds a null pointer.
fn kernel_has_filters() -> bool {
    // SAFETY: the kernel refuses the null pointer, and changes nothing.
    unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, std::ptr::null::<u8>()) };
    io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
}
