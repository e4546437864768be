//! The threads and the back end, and loading on them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pellucid_core::{Backend, RenderOptions, Scene, Stage, Surroundings};
use pellucid_cpu::{CpuBackend, SimdLevel};
use pellucid_frame::EnvironmentMap;
use pellucid_io::{ImageRequest, LoadOptions, Loaded, Source, load_float_image};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Picture, Result, Shot};

/// Loads, draws and writes on threads of its own. Keep one: it holds its scratch memory between pictures.
#[derive(Debug)]
pub struct Renderer {
    pub(crate) pool: ThreadPool,
    pub(crate) backend: CpuBackend,
    /// How many threads there are unless a shot's options say otherwise.
    usual_threads: usize,
}

impl Renderer {
    /// A renderer with a thread for each core, on the best vector level up to `PELLUCID_SIMD`.
    pub fn new() -> Result<Self> {
        Self::for_options(&RenderOptions::default())
    }

    /// A renderer whose [`threads`](RenderOptions::threads) apply to loading too. All the options are checked here.
    pub fn for_options(options: &RenderOptions) -> Result<Self> {
        options.check()?;
        check_backend(options)?;
        let pool = start_pool(options.threads.map_or(0, |threads| threads as usize))?;
        Ok(Self { usual_threads: pool.current_num_threads(), pool, backend: CpuBackend::new(simd_cap()?) })
    }

    /// The number of threads in use.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// The vector level in use.
    pub fn simd(&self) -> SimdLevel {
        self.backend.level()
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
        let (merged, mut options) = (options.over(&scene.options), options.clone());
        if let (Some(Surroundings::File(path)), None) = (&merged.environment, &merged.environment_map) {
            options.environment_map = Some(self.pool.install(|| load_panorama(path))?);
        }
        if let (Some(path), None) = (&merged.backdrop, &merged.backdrop_image) {
            let source = Source::open(path, &LoadOptions::default())?;
            let decode = || source.image(ImageRequest::embedded("backdrop", &source.bytes()?));
            options.backdrop_image = Some(self.pool.install(decode)?);
        }
        Ok(options)
    }

    /// Makes a scene ready to draw, with `options` over its own. Work that no camera affects is done once, here.
    pub fn shot<'a>(&'a mut self, scene: &'a Scene, options: &RenderOptions) -> Result<Shot<'a>> {
        check_backend(options)?;
        let options = self.with_pictures(scene, options)?;
        let stage = self.pool.install(|| Stage::new(scene, &options))?;
        check_backend(stage.options()).map_err(|error| Error::Scene(error.to_string()))?;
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

fn load_panorama(path: &Path) -> Result<Arc<EnvironmentMap>> {
    let image = load_float_image(path)?;
    let map = EnvironmentMap::from_equirectangular(image.size, &image.pixels);
    Ok(Arc::new(map.ok_or_else(|| pellucid_io::Error::new(path, "the panorama has no pixels"))?))
}

fn check_backend(options: &RenderOptions) -> Result<()> {
    match options.backend.unwrap_or_default() {
        Backend::Cpu => Ok(()),
        Backend::Gpu => Err(Error::option("backend", "this build has no GPU back end; use cpu")),
    }
}

/// With 0, there is a thread for each core.
fn start_pool(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("pellucid-{index}"));
    // Loaders follow nested files and nodes, and a thread that waits runs other jobs on top of its own.
    builder.stack_size(16 << 20).build().map_err(|error| Error::System(format!("threads cannot be started: {error}")))
}

fn simd_cap() -> Result<Option<SimdLevel>> {
    let name = std::env::var_os("PELLUCID_SIMD").filter(|name| !name.is_empty());
    let cap = name.map(|name| name.to_string_lossy().parse());
    cap.transpose().map_err(|error| Error::Call(format!("PELLUCID_SIMD: {error}")))
}
