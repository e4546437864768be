//! The threads and the back end, and loading on them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pellucid_core::{RenderOptions, Scene, Stage, Surroundings};
use pellucid_cpu::SimdLevel;
use pellucid_frame::EnvironmentMap;
use pellucid_io::{ImageRequest, LoadOptions, Loaded, Source};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::backends::Backends;
use crate::{Adapter, Error, Picture, Result, Shot, Stop};

/// Loads, draws and writes on threads of its own. Keep one: it holds its scratch memory between pictures.
#[derive(Debug)]
pub struct Renderer {
    pub(crate) pool: Arc<ThreadPool>,
    pub(crate) backend: Backends,
    /// How many threads there are unless a shot's options say otherwise.
    usual_threads: usize,
    pub(crate) stop: Stop,
}

impl Renderer {
    /// A renderer with a thread for each core, on the best vector level up to `PELLUCID_SIMD`.
    pub fn new() -> Result<Self> {
        Self::for_options(&RenderOptions::default())
    }

    /// A renderer whose [`threads`](RenderOptions::threads) apply to loading too. All the options are checked here.
    pub fn for_options(options: &RenderOptions) -> Result<Self> {
        options.check()?;
        let mut backend = Backends::new(simd_cap()?);
        backend.choose(options.backend.unwrap_or_default())?;
        let pool = start_pool(options.threads.map_or(0, |threads| threads as usize))?;
        Ok(Self { usual_threads: pool.current_num_threads(), pool, backend, stop: Stop::default() })
    }

    /// A renderer on the same threads with scratch memory of its own, so that both can draw at once.
    pub fn sibling(&self) -> Self {
        Self {
            pool: self.pool.clone(),
            backend: self.backend.sibling(),
            usual_threads: self.threads(),
            stop: self.stop.clone(),
        }
    }

    /// Hands the renderer to a job on one of its own threads, and returns at once. The job must not panic.
    pub fn spawn(self, job: impl FnOnce(Self) + Send + 'static) {
        self.pool.clone().spawn(move || job(self));
    }

    /// Runs a job on the renderer's threads, so that whatever it does with rayon stays on them.
    pub fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        self.pool.install(job)
    }

    /// Gives this renderer, and the siblings made from now on, a switch with which another thread can stop them.
    pub fn stop_with(&mut self, switch: Stop) {
        self.stop = switch;
    }

    /// The number of threads in use.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The vector level in use.
    pub fn simd(&self) -> SimdLevel {
        self.backend.level()
    }

    /// The GPU, if the latest options chose that back end.
    pub fn adapter(&self) -> Option<Adapter> {
        self.backend.adapter()
    }

    /// Loads a glTF, GLB, OBJ, STL, PLY or scene file, or `demo:NAME`.
    pub fn load(&self, input: impl AsRef<Path>) -> Result<Loaded> {
        self.load_all(&[input.as_ref()], &LoadOptions::default())
    }

    /// Loads several inputs side by side into one scene. Where their options differ, the earlier input's apply.
    pub fn load_all(&self, inputs: &[impl AsRef<Path> + Sync], options: &LoadOptions) -> Result<Loaded> {
        let load = |input| pellucid_scenefile::load(input, options);
        // Every result is kept, so that the error is the first input's whichever thread ends first.
        let results: Vec<_> = self.pool.install(|| inputs.par_iter().map(load).collect());
        let mut all = Loaded::default();
        for result in results {
            let Loaded { scene, warnings, files } = result?;
            all.scene.append(scene, None);
            all.warnings.extend(warnings);
            all.files.extend(files);
        }
        Ok(all)
    }

    /// The same options, with the environment and backdrop files that they or the scene name loaded into them.
    ///
    /// Every call that takes options does this. Do it once beforehand to keep a loop from reading the files again.
    pub fn with_pictures(&self, scene: &Scene, options: &RenderOptions) -> Result<RenderOptions> {
        self.with_pictures_from(scene, options, |path| Source::open(path, &LoadOptions::default()))
    }

    pub(crate) fn with_pictures_from(
        &self,
        scene: &Scene,
        options: &RenderOptions,
        open: impl Fn(&Path) -> pellucid_io::Result<Source>,
    ) -> Result<RenderOptions> {
        let (merged, mut options) = (options.over(&scene.options), options.clone());
        if let (Some(Surroundings::File(path)), None) = (&merged.environment, &merged.environment_map) {
            let source = open(path)?;
            options.environment_map = Some(self.pool.install(|| load_panorama(&source))?);
        }
        if let (Some(path), None) = (&merged.backdrop, &merged.backdrop_image) {
            let source = open(path)?;
            let decode = || source.image(ImageRequest::embedded("backdrop", &source.bytes()?));
            options.backdrop_image = Some(self.pool.install(decode)?);
        }
        Ok(options)
    }

    /// Makes a scene ready to draw, with `options` over its own. Work that no camera affects is done once, here.
    pub fn shot<'a>(&'a mut self, scene: &'a Scene, options: &RenderOptions) -> Result<Shot<'a>> {
        let options = self.with_pictures(scene, options)?;
        let stage = self.pool.install(|| Stage::new(scene, &options))?;
        self.backend.choose(stage.options().backend.unwrap_or_default())?;
        let threads = stage.options().threads.map_or(self.usual_threads, |threads| threads as usize);
        if threads != self.threads() {
            self.pool = start_pool(threads)?;
        }
        Ok(Shot { renderer: self, scene, stage })
    }

    /// Draws one picture: the first frame, with `options` over the scene's own.
    pub fn render(&mut self, scene: &Scene, options: &RenderOptions) -> Result<Picture> {
        self.shot(scene, options)?.picture(0)
    }
}

/// The environment and backdrop files that apply.
pub(crate) fn picture_files(scene: &Scene, options: &RenderOptions) -> Vec<PathBuf> {
    options.over(&scene.options).paths_mut().map(|path| path.clone()).collect()
}

fn load_panorama(source: &Source) -> Result<Arc<EnvironmentMap>> {
    let image = source.to_float_image()?;
    let map = EnvironmentMap::from_equirectangular(image.size, &image.pixels);
    Ok(Arc::new(map.ok_or_else(|| source.error("the panorama has no pixels"))?))
}

/// With 0, there is a thread for each core.
fn start_pool(threads: usize) -> Result<Arc<ThreadPool>> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("pellucid-{index}"));
    // Loaders follow nested files and nodes, and a thread that waits runs other jobs on top of its own.
    let pool = builder.stack_size(16 << 20).build();
    pool.map(Arc::new).map_err(|error| Error::System(format!("threads cannot be started: {error}")))
}

fn simd_cap() -> Result<Option<SimdLevel>> {
    let name = std::env::var_os("PELLUCID_SIMD").filter(|name| !name.is_empty());
    let cap = name.map(|name| name.to_string_lossy().parse());
    cap.transpose().map_err(|error| Error::Call(format!("PELLUCID_SIMD: {error}")))
}
