//! Clips and skins.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{DAffine3, Mat4};
use pellucid_core::animation::{Clip, Interpolation, Joint, Property, Skin, Track};

use crate::accessor::{self, Array, Selection};
use crate::buffers::Buffers;
use crate::fault::{Result, Within, ensure};
use crate::limits::Allowance;
use crate::schema::{self, AnimationSampler, Path, Whole};
use crate::tree::Tree;

/// Every animation in the file's order, with the tracks of the scene's nodes.
pub fn clips(tree: &Tree, buffers: &Buffers<'_>, allowance: &Allowance) -> Result<Vec<Clip>> {
    let mut shared: HashMap<(AnimationSampler, Path), Arc<Track>> = HashMap::new();
    let mut clip = |animation: &schema::Animation| {
        let mut tracks = Vec::new();
        for channel in animation.channels.iter() {
            let (Some(node), Some(property)) = (channel.target.node, property(channel.target.path)) else { continue };
            buffers.document.nodes.at(node)?;
            let sampler = animation.samplers.at(channel.sampler)?;
            let Some(place) = tree.places[node.0] else { continue };
            let track = match shared.entry((*sampler, channel.target.path)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new
                    .insert(Arc::new(track(sampler, property, buffers, allowance).within("sampler", channel.sampler)?)),
            };
            // Each channel holds its own value in every frame, and a value of weights can be any length.
            allowance.spend(track.width().unwrap_or_default(), size_of::<f64>())?;
            tracks.push((place, track.clone()));
        }
        Ok(Clip { name: animation.name.clone().unwrap_or_default(), tracks })
    };
    let animations = buffers.document.animations.iter().enumerate();
    animations.map(|(index, animation)| clip(animation).within("animation", index)).collect()
}

fn property(path: Path) -> Option<Property> {
    match path {
        Path::Translation => Some(Property::Translation),
        Path::Rotation => Some(Property::Rotation),
        Path::Scale => Some(Property::Scale),
        Path::Weights => Some(Property::Weights),
        Path::Other => None,
    }
}

fn track(
    sampler: &AnimationSampler,
    property: Property,
    buffers: &Buffers<'_>,
    allowance: &Allowance,
) -> Result<Track> {
    let interpolation = match sampler.interpolation {
        Some(schema::Interpolation::Step) => Interpolation::Step,
        Some(schema::Interpolation::Linear) | None => Interpolation::Linear,
        Some(schema::Interpolation::CubicSpline) => Interpolation::CubicSpline,
    };
    let numbers = |index: Whole, most: usize| -> Result<Vec<f64>> {
        allowance.spend(accessor::checked(buffers, index)?.count.0, size_of::<[f32; 4]>() + most * size_of::<f64>())?;
        let array = Array::new(buffers, index, 1..=most)?;
        let elements = array.floats(&array.all(), [0.0; 4]);
        ensure!(elements.as_flattened().iter().all(|value| value.is_finite()), "accessor {index} is not finite");
        Ok(elements.iter().flat_map(|element| &element[..array.width]).copied().map(f64::from).collect())
    };
    let track =
        Track { property, interpolation, times: numbers(sampler.input, 1)?, values: numbers(sampler.output, 4)? };
    let (keys, values) = (track.times.len(), track.values.len());
    ensure!(track.times.is_sorted(), "its times do not rise");
    ensure!(track.width().is_some() || values == 0, "its {values} numbers do not fill its {keys} keys");
    Ok(track)
}

pub fn skin(skin: &schema::Skin, tree: &Tree, buffers: &Buffers<'_>) -> Result<Skin> {
    let (count, identity) = (skin.joints.len(), Mat4::IDENTITY.to_cols_array());
    let matrices = match skin.inverse_bind_matrices {
        None => vec![identity; count],
        Some(index) => {
            let array = Array::new(buffers, index, 16..=16)?;
            ensure!(array.count >= count, "it has {} inverse bind matrices for {count} joints", array.count);
            array.floats(&Selection::Run(0..count), identity)
        }
    };
    let joint = |(node, matrix): (&Whole, &[f32; 16])| Joint {
        node: tree.places[node.0].expect("the tree holds every joint of the scene's skins"),
        inverse_bind: DAffine3::from_mat4(Mat4::from_cols_array(matrix).as_dmat4()),
    };
    let joints: Arc<[Joint]> = skin.joints.iter().zip(&matrices).map(joint).collect();
    ensure!(joints.iter().all(|joint| joint.inverse_bind.is_finite()), "an inverse bind matrix is not finite");
    Ok(Skin { joints, offset: 0 })
}
