//! What is on screen as a command, as a scene file and as a picture.

use std::path::{Component, Path, PathBuf};

use pellucid::{Error, Output, Renderer, Result, Show, toml_string, write_file};

use crate::loader::{Model, located};
use crate::sight::{Pictures, Sight};

/// A file that the user asked for.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    pub path: PathBuf,
    /// Whether the user agreed to replace the file that is there.
    pub replace: bool,
}

impl Destination {
    fn check(&self) -> Result<()> {
        match self.path.symlink_metadata() {
            Ok(_) if !self.replace => Err(Error::Call(format!("{} is already there", self.path.display()))),
            _ => Ok(()),
        }
    }
}

/// A name in a folder that comes from the model's, and that no file has yet.
pub(crate) fn unused_name(model: &Model, folder: &Path, extension: &str) -> PathBuf {
    let stem = model.inputs.first().and_then(|input| input.file_stem()).unwrap_or_default().to_string_lossy();
    let stem = stem.rsplit(':').next().unwrap_or_default().trim_start_matches('-');
    let mut names = (1..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end")
}

/// Where a scene file can read all of a model's files from: the current folder, or else the nearest that holds them.
pub(crate) fn scene_folder(model: &Model) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    match common_folder(model, &here) {
        common if common == here => PathBuf::new(),
        _ => model.files.first().and_then(|file| file.parent()).map_or(here, |start| common_folder(model, start)),
    }
}

/// The nearest of a folder's ancestors that holds all of a model's files.
fn common_folder(model: &Model, start: &Path) -> PathBuf {
    let links: Vec<_> = model.inputs.iter().filter_map(|input| located(input)).collect();
    let holds = |folder: &&Path| links.iter().chain(&model.files).all(|file| file.starts_with(folder));
    start.ancestors().find(holds).unwrap_or(start).to_owned()
}

/// The `pellucid render` command that draws the same bytes, for a POSIX shell in the current folder.
pub(crate) fn command(sight: &Sight) -> Result<String> {
    let model = &sight.model;
    render_command(sight, &model.inputs, model.loading.root.as_deref(), sight.options.to_flags())
}

fn render_command(sight: &Sight, inputs: &[PathBuf], root: Option<&Path>, flags: Vec<String>) -> Result<String> {
    let mut words = vec!["pellucid".to_owned(), "render".to_owned()];
    for input in inputs {
        let input = text(input)?;
        words.push(if input.starts_with('-') { format!("./{input}") } else { input.to_owned() });
    }
    let (loading, show) = (&sight.model.loading, Some(sight.mode.show).filter(|show| *show != Show::Color));
    let others = [
        ("root", root.map(text).transpose()?),
        ("scene", loading.scene.as_deref()),
        ("variant", loading.variant.as_deref()),
        ("show", show.map(Show::name)),
    ];
    words.extend(others.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?))));
    words.extend(flags);
    words.extend(["-o".into(), text(&unused_name(&sight.model, Path::new(""), "png"))?.into()]);
    Ok(words.iter().map(|word| quoted(word)).collect::<Result<Vec<_>>>()?.join(" "))
}

fn quoted(word: &str) -> Result<String> {
    // shlex would also quote the commas in every vector.
    if word.starts_with(|c| c != '=') && word.chars().all(|c| c.is_ascii_alphanumeric() || ",=%-./:_".contains(c)) {
        return Ok(word.into());
    }
    // No quoting keeps a control character from acting on the terminal that it is pasted into.
    let quoted = shlex::try_quote(word).ok().filter(|_| !word.contains(char::is_control));
    quoted.map(String::from).ok_or_else(|| Error::Call(format!("{word:?} cannot be written in a command")))
}

fn text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| Error::Call(format!("{path:?} is not Unicode, so it cannot be written down")))
}

/// Writes the scene file that draws the same bytes, and gives what to tell the user.
pub(crate) fn scene_file(sight: &Sight, to: &Destination) -> Result<String> {
    let (model, path) = (&sight.model, &to.path);
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Err(Error::Call("a scene file's name must end in .toml".into()));
    }
    let folder = located(path).and_then(|path| Some(path.parent()?.to_owned()));
    let folder = folder.ok_or_else(|| Error::Call(format!("the folder of {} does not exist", path.display())))?;
    let reference = |file: &Path| located(file).map_or_else(|| file.to_owned(), |file| relative(&folder, &file));
    let inputs = model.inputs.iter().map(|input| Ok(toml_string(text(&reference(input))?)));
    let inputs = inputs.collect::<Result<Vec<_>>>()?.join(", ");
    let mut options = sight.options.clone();
    options.paths_mut().for_each(|file| *file = reference(file));
    let root = Some(common_folder(model, &folder)).filter(|root| *root != folder);
    let command = render_command(sight, std::slice::from_ref(path), root.as_deref(), Vec::new())?;
    let content = format!("# {command}\n\ninputs = [{inputs}]\n\n[render]\n{}", options.to_toml());
    to.check()?;
    write_file(path, content.as_bytes(), &model.files)?;
    Ok(match root {
        Some(root) => format!("Saved {}. Its models lie elsewhere: give it --root {}", path.display(), root.display()),
        None => format!("Saved {}", path.display()),
    })
}

/// The way from a folder to a file. Both are absolute.
fn relative(folder: &Path, file: &Path) -> PathBuf {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(file.components().skip(shared)).collect()
}

/// Draws and writes a picture, with the divider a share of the way across, and gives what to tell the user.
pub(crate) fn screenshot(sight: &Sight, divider: f32, to: &Destination) -> Result<String> {
    let Sight { model, options, mode } = sight;
    let output = Output { show: mode.show, ..Output::new(&to.path) }.sparing(&model.files);
    if output.check()?.is_animated() {
        return Err(Error::Call("a screenshot's name must end in .png, .jpg, .webp or .exr".into()));
    }
    let mut renderer = Renderer::for_options(options)?;
    if mode.compares() {
        let pictures = Pictures::draw(&mut renderer.shot(&model.scene, options)?, options, *mode)?;
        to.check()?;
        renderer.save(&pictures.joined(divider), &output)?;
    } else {
        to.check()?;
        renderer.write(&model.scene, options, &output, |_, _| {})?;
    }
    Ok(format!("Saved {}", to.path.display()))
}
