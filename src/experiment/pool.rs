//! Worker processes, and the runs that they are given.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, PipeReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};

use super::worker::{Brief, Failure, Job, Reply};
use crate::host::bridge::stdio;
use crate::host::stop;

/// A scheduler ends a job by signalling all its processes in turn. A worker's death is a
/// run's failure only if this process outlives it by this long.
const GRACE: Duration = Duration::from_millis(300);
/// How long a run that is out of time gets to write out what it has printed, before it is killed.
const FLUSH_WITHIN: Duration = Duration::from_millis(300);
/// The file that takes a run's output until the run ends. A model could write to any usual name.
const PRINTING: &str = ".printing";

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Worker {
    child: Child,
    input: ChildStdin,
    output: BufReader<PipeReader>,
}

fn send(input: &mut ChildStdin, message: &impl serde::Serialize) -> Result<()> {
    // A worker that has died shows in its output, which ends.
    let _ = input.write_all((serde_json::to_string(message)? + "\n").as_bytes());
    Ok(())
}

fn kill(child: &mut Child) {
    stdio::end_group(child.id(), true);
    let _ = child.kill();
}

/// Keeps what a run prints in its folder, and gives the reply unless the worker has died.
fn listen(output: &mut impl BufRead, mark: &str, job: &Job) -> Result<Option<Reply>> {
    let (mut line, mut file, path) = (Vec::new(), None, job.folder.join(PRINTING));
    let mut keep = |text: &[u8], is_last: bool| {
        if file.is_none() && !text.is_empty() {
            fs::create_dir_all(&job.folder)?;
            file = Some(BufWriter::new(File::options().append(true).create(true).open(&path)?));
        }
        file.iter_mut().try_for_each(|file| {
            file.write_all(text).and_then(|()| if is_last { file.flush() } else { Ok(()) })
        })
    };
    loop {
        line.clear();
        let is_over = output.read_until(b'\n', &mut line)? == 0;
        let last = line.strip_suffix(mark.as_bytes());
        keep(last.unwrap_or(&line), is_over || last.is_some())
            .with_context(|| format!("cannot write '{}'", path.display()))?;
        if is_over || last.is_some() {
            line.clear();
            output.read_until(b'\n', &mut line)?;
            return Ok(serde_json::from_slice(&line).ok());
        }
    }
}

/// What a worker that has died said of the cause, such as that it was out of memory.
fn last_error(job: &Job) -> Option<String> {
    let lines = BufReader::new(File::open(job.folder.join(PRINTING)).ok()?)
        .split(b'\n')
        .map_while(Result::ok);
    lines
        .filter_map(|line| Some(String::from_utf8_lossy(line.strip_prefix(b"error")?).into_owned()))
        .last()
}

/// Names what a run has printed `output.txt`, or `output-2.txt` if the model has taken that name.
fn name_output(job: &Job) -> Result<()> {
    let printed = job.folder.join(PRINTING);
    if !printed.exists() {
        return Ok(());
    }
    let mut path = job.folder.join("output.txt");
    for number in 2.. {
        if !path.exists() {
            break;
        }
        path = job.folder.join(format!("output-{number}.txt"));
    }
    fs::rename(printed, &path).with_context(|| format!("cannot write '{}'", path.display()))
}

impl Worker {
    fn start(brief: &Brief, threads: usize) -> Result<Self> {
        let (output, writer) = std::io::pipe()?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("worker").env("RAYON_NUM_THREADS", threads.to_string());
        command.stdin(Stdio::piped()).stdout(writer.try_clone()?).stderr(writer);
        // In a group of its own, it does not get Ctrl-C, and can be killed together with any
        // program that its model starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().context("cannot start a worker")?;
        let mut input = child.stdin.take().context("a worker has no input")?;
        send(&mut input, brief)?;
        Ok(Self { child, input, output: BufReader::new(output) })
    }

    /// The reply, and whether the worker can take another job.
    fn run(&mut self, job: &Job, mark: &str, timeout: Option<Duration>) -> Result<(Reply, bool)> {
        let Self { child, input, output } = self;
        send(input, job)?;
        let (reply, is_late) = std::thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let child = &mut *child;
            let watch = timeout.map(|timeout| {
                scope.spawn(move || {
                    let is_late =
                        ended.recv_timeout(timeout) == Err(mpsc::RecvTimeoutError::Timeout);
                    if is_late {
                        stdio::end_group(child.id(), false);
                        let _ = ended.recv_timeout(FLUSH_WITHIN);
                        kill(child);
                    }
                    is_late
                })
            });
            let reply = listen(output, mark, job);
            drop(running);
            (reply, watch.is_some_and(|watch| watch.join().unwrap_or(true)))
        });
        if let Some(reply) = reply? {
            return Ok((reply, !is_late));
        }
        let summary = match timeout.filter(|_| is_late) {
            Some(timeout) => format!("timed out after {} s", timeout.as_secs_f64()),
            None => {
                std::thread::sleep(GRACE);
                kill(child);
                format!(
                    "its worker crashed ({}){}",
                    child.wait()?,
                    last_error(job).unwrap_or_default()
                )
            }
        };
        Ok((Err(Failure::new(summary)), false))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            kill(&mut self.child);
            let _ = self.child.wait();
        }
    }
}

pub struct Pool {
    brief: Brief,
    timeout: Option<Duration>,
    workers: Vec<Option<Worker>>,
}

/// The number of processors that this process may use.
pub fn cores() -> usize {
    let granted = std::env::var("SLURM_CPUS_ON_NODE").ok().and_then(|count| count.parse().ok());
    std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(granted.unwrap_or(usize::MAX))
        .max(1)
}

impl Pool {
    /// Workers start when they are first needed.
    pub fn new(brief: Brief, size: usize, timeout: Option<Duration>) -> Self {
        Self { brief, timeout, workers: (0..size).map(|_| None).collect() }
    }

    /// Does the jobs, and passes each reply to `done` as it comes. An error of `done` stops all.
    pub fn run<K>(
        &mut self,
        jobs: impl Iterator<Item = (K, Job)> + Send,
        done: impl FnMut(K, Reply) -> Result<()> + Send,
    ) -> Result<()> {
        let (jobs, done) = (Mutex::new(Some(jobs)), Mutex::new(done));
        let (brief, timeout, threads) =
            (&self.brief, self.timeout, (cores() / self.workers.len()).max(1));
        let next = || locked(&jobs).as_mut()?.next();
        let serve = |slot: &mut Option<Worker>| {
            while let Some((key, job)) = next() {
                // An earlier attempt that was killed may have left files.
                let _ = fs::remove_dir_all(&job.folder);
                let mut worker = slot.take().map_or_else(|| Worker::start(brief, threads), Ok)?;
                let (reply, is_alive) = worker.run(&job, &brief.mark, timeout)?;
                *slot = is_alive.then_some(worker);
                // The signal that is ending this process may be what has cut the run short.
                while stop::is_ending() {
                    std::thread::park();
                }
                name_output(&job)?;
                let _ = fs::remove_dir(&job.folder);
                locked(&done)(key, reply)?;
            }
            anyhow::Ok(())
        };
        std::thread::scope(|scope| {
            let start = |slot| scope.spawn(|| serve(slot).inspect_err(|_| *locked(&jobs) = None));
            let threads: Vec<_> = self.workers.iter_mut().map(start).collect();
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().ok().context("a worker was lost")?)
        })
    }

    /// The replies to some jobs, in their order.
    pub fn collect(&mut self, jobs: impl Iterator<Item = Job> + Send) -> Result<Vec<Reply>> {
        let mut replies = std::collections::BTreeMap::new();
        self.run(jobs.enumerate(), |at, reply| {
            replies.insert(at, reply);
            Ok(())
        })?;
        Ok(replies.into_values().collect())
    }
}
