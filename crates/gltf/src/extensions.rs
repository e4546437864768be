//! Which extensions a file may rely on.

use std::collections::BTreeSet;

use pellucid_io::Source;

use crate::fault::{Result, ensure};
use crate::schema::Document;

const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    // These two hold only metadata.
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// Refuses a file that requires an unknown extension, and warns of one that it only uses.
pub fn check(document: &Document, source: &Source) -> Result<()> {
    let required = unknown(&document.extensions_required);
    let list = required.iter().copied().collect::<Vec<_>>().join(", ");
    ensure!(required.is_empty(), "the file requires an extension that is not supported: {list:.500}");
    for name in unknown(&document.extensions_used) {
        source.warn(format_args!("the optional extension {name:.100} is not supported, and is ignored"));
    }
    Ok(())
}

fn unknown(names: &[String]) -> BTreeSet<&str> {
    names.iter().map(String::as_str).filter(|name| !SUPPORTED.contains(name)).collect()
}
