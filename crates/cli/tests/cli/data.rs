//! Public models, from the folder that `PELLUCID_DATA` names.

use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

pub fn folder() -> PathBuf {
    std::path::absolute(std::env::var_os("PELLUCID_DATA").expect("PELLUCID_DATA names a folder")).unwrap()
}

pub fn models(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_model = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        ["gltf", "glb", "obj", "stl", "ply"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    paths
        .flat_map(|path| if path.is_dir() { models(&path) } else { Vec::from_iter(is_model(&path).then_some(path)) })
        .collect()
}

#[test]
#[ignore = "needs PELLUCID_DATA"]
fn every_model_draws_something_with_no_options() {
    let (data, sandbox) = (folder(), Sandbox::new());
    let mut failures = Vec::new();
    for kind in ["gltf", "gltf-conformance", "obj", "stl", "ply"] {
        let models = models(&data.join(kind));
        assert!(!models.is_empty(), "there are no models in {kind}");
        for model in models {
            // This one's cutoff is above 1.
            let is_hidden = model.ends_with("Material_AlphaMask_03.gltf");
            // Ids show a surface that is there but clear.
            let line = "render --size 96x96 --show id --alpha-threshold 0 -o out.png";
            let output = sandbox.command(line).arg(&model).output().unwrap();
            if !output.status.success() {
                failures.push(String::from_utf8_lossy(&output.stderr).into_owned());
            } else if sandbox.picture("out.png").pixels().all(|pixel| pixel.0 == [0, 0, 0, 255]) != is_hidden {
                failures.push(format!("{} draws {}", model.display(), if is_hidden { "something" } else { "nothing" }));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
