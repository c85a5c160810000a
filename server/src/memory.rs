//! Giving freed memory back to the system. glibc keeps it, so a process would stay at its peak.

use std::time::Duration;

const PAUSE: Duration = Duration::from_secs(10);

pub async fn return_freed() {
    loop {
        tokio::time::sleep(PAUSE).await;
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        #[allow(unsafe_code)]
        // SAFETY: it takes no pointer, and holds the allocator's own locks.
        unsafe {
            libc::malloc_trim(0);
        }
    }
}
