//! What a render may know of the outside.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use chacha20::ChaCha20Rng;
use chacha20::rand_core::SeedableRng;
use sha2::{Digest, Sha256};
use whelm_engine::{Args, Context, Error, Limits, Map, Param, Result};
use whelm_semver::SizeLimits;

use crate::go::time::{Duration, Time, Zone};
use crate::{HostRules, KeyIdHash};

/// The ways in which functions differ between versions of Helm. The default is Helm 4.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Behaviours {
    /// Whether `semver` and `semverCompare` refuse oversized text.
    pub semver_limits: SizeLimits,
    /// Which hosts `urlParse` accepts.
    pub url_hosts: HostRules,
    /// How `genCA` makes its key identifier.
    pub key_ids: KeyIdHash,
}

impl Default for Behaviours {
    fn default() -> Self {
        Self { semver_limits: SizeLimits::Enforced, url_hosts: HostRules::StrictForHttp, key_ids: KeyIdHash::Sha256 }
    }
}

/// What `lookup` asks.
pub trait Cluster: Send + Sync {
    /// The object of this name, or with an empty name a list object with `items`. An empty namespace means all.
    fn lookup(&self, api_version: &str, kind: &str, namespace: &str, name: &str) -> Result<Option<Map>>;
}

/// How a [`World`] is set up. The default is what `helm template` does. Renders on any thread can share it.
#[derive(Clone, Default)]
pub struct Settings {
    /// Which Helm to act as.
    pub behaviours: Behaviours,
    /// A time at which the clock stands still.
    pub now: Option<SystemTime>,
    /// Makes random functions repeat. Whoever knows the seed knows every secret made from it.
    pub seed: Option<String>,
    /// Answers `lookup`, which otherwise finds nothing.
    pub cluster: Option<Arc<dyn Cluster>>,
    /// Whether `getHostByName` asks DNS.
    pub enable_dns: bool,
}

/// The clock and the randomness of one render. A function gets it through a `&World` parameter.
pub struct World {
    settings: Settings,
    started: Instant,
    /// A hash of the seed, the release and the template.
    stream_key: RefCell<Option<[u8; 32]>>,
    /// Set up on first use.
    stream: RefCell<Option<Box<ChaCha20Rng>>>,
}

impl World {
    /// A context for one render, with a new world as its host. `context.host::<World>()` finds that again.
    pub fn context(settings: Settings, limits: Limits) -> Context {
        let world =
            Self { settings, started: Instant::now(), stream_key: RefCell::default(), stream: RefCell::default() };
        world.start_template("", "");
        Context::new(limits).with_host(Rc::new(world))
    }

    /// Call it as each template file starts. With a seed, each file of each release has a random stream of its own,
    /// so that an edit to one changes no secret in another.
    pub fn start_template(&self, release: &str, template: &str) {
        let Some(seed) = &self.settings.seed else { return };
        let mut hash = Sha256::new();
        for part in [seed, release, template] {
            hash.update((part.len() as u64).to_be_bytes());
            hash.update(part);
        }
        self.stream_key.replace(Some(hash.finalize().into()));
        self.stream.take();
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn behaviours(&self) -> &Behaviours {
        &self.settings.behaviours
    }

    pub(crate) fn now(&self) -> Time {
        let age = i64::try_from(self.started.elapsed().as_nanos()).ok().filter(|_| self.settings.now.is_none());
        let time = jiff::Timestamp::try_from(self.settings.now.unwrap_or_else(SystemTime::now)).unwrap_or_default();
        Time { monotonic: age.map(Duration), ..Time::from_unix_nanos(time.as_nanosecond(), Zone::Local) }
    }

    /// Lends the random stream: ChaCha20, keyed by the operating system's generator unless there is a seed.
    pub(crate) fn random<T>(&self, draw: impl FnOnce(&mut ChaCha20Rng) -> T) -> Result<T> {
        let mut stream = match self.stream.take() {
            Some(stream) => stream,
            None => Box::new(ChaCha20Rng::from_seed(self.stream_key.borrow().map_or_else(system_key, Ok)?)),
        };
        let drawn = draw(&mut stream);
        self.stream.replace(Some(stream));
        Ok(drawn)
    }
}

fn system_key() -> Result<[u8; 32]> {
    let mut key = [0; 32];
    getrandom::fill(&mut key).map_err(|error| Error::failed(format!("the system gave no random bytes: {error}")))?;
    Ok(key)
}

impl<'a> Param<'a> for &'a World {
    const COUNT: usize = 0;

    fn take(args: &mut Args<'a>) -> Result<Self> {
        args.context().host().ok_or_else(|| Error::failed("this function needs a context from World::context"))
    }
}
