//! Starts the `grove` beside this file as `grove-explore`.
//!
//! The two programs share nearly all their code, so only `grove` holds it. This one must not use
//! the library, which would be optimised and linked a second time.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};

const NAME: &str = env!("CARGO_BIN_NAME");

fn main() -> ExitCode {
    let fault = match grove_beside_this_program() {
        Ok(grove) => {
            let mut command = Command::new(&grove);
            command.arg(NAME).args(env::args_os().skip(1));
            format!("cannot start {}: {}", grove.display(), hand_over(command))
        }
        Err(cause) => format!("cannot find the folder that holds {NAME}: {cause}"),
    };
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(
        io::stderr(),
        "error: {fault}\nhint: {NAME} needs grove in the same folder; install the two together"
    );
    ExitCode::FAILURE
}

/// `PATH` is not searched, since it may hold another version. A package manager may have put only
/// a link to this program there.
fn grove_beside_this_program() -> io::Result<PathBuf> {
    let own = fs::canonicalize(env::current_exe()?)?;
    Ok(own.with_file_name(format!("grove{}", env::consts::EXE_SUFFIX)))
}

/// Returns only if the command cannot start. It keeps this process, and so its streams and signals.
#[cfg(unix)]
fn hand_over(mut command: Command) -> io::Error {
    use std::os::unix::process::CommandExt;
    command.arg0(NAME).exec()
}

/// Returns only if the command cannot start. Windows cannot replace a process, so this one waits.
#[cfg(windows)]
fn hand_over(mut command: Command) -> io::Error {
    windows::leave_ctrl_c_to_the_child();
    let status = command.spawn().and_then(|mut child| {
        windows::end_with_this_process(&child);
        child.wait()
    });
    match status {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(cause) => cause,
    }
}

#[cfg(windows)]
mod windows {
    use std::os::windows::io::AsRawHandle;
    use std::process::Child;
    use std::ptr;

    use windows_sys::Win32::Foundation::TRUE;
    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
        SetInformationJobObject,
    };
    use windows_sys::core::BOOL;

    /// The console tells both processes, and the child decides what follows.
    pub fn leave_ctrl_c_to_the_child() {
        extern "system" fn ignore(_event: u32) -> BOOL {
            TRUE
        }
        // SAFETY: The handler touches nothing, and lives as long as the program.
        unsafe { SetConsoleCtrlHandler(Some(ignore), TRUE) };
    }

    /// An agent stops its server by killing the process that it started, which is this one. Should
    /// Windows refuse the job, the server still ends when its input closes.
    pub fn end_with_this_process(child: &Child) {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (address, size) = (ptr::from_ref(&limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: The address and size are those of `limits`, and the child's handle is open. The
        // job's handle stays open on purpose, until this process ends.
        unsafe {
            let job = CreateJobObjectW(ptr::null(), ptr::null());
            if !job.is_null() {
                SetInformationJobObject(job, JobObjectExtendedLimitInformation, address, size);
                AssignProcessToJobObject(job, child.as_raw_handle());
            }
        }
    }
}
