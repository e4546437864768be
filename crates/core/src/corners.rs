//! What the corners of triangles make of their vertices: smooth normals, and attributes of their own.
//!
//! Every smooth normal is a sum of [`normal_shares`]. OBJ's smoothing groups, `--smooth` and [`vertex_normals`] differ
//! only in which corners they add up.

use glam::Vec3A;
use rayon::prelude::*;

/// Elements that one thread takes at a time.
const CHUNK: usize = 1 << 14;

/// What a triangle adds to the normal at each of its corners: its own normal, times its area and that corner's angle.
///
/// The area keeps a large flat face flat beside a fillet. The angle makes the sum the same whichever diagonal cuts a
/// rectangle, for which it is enough that the two parts of a right angle add up, so it needs no arc tangent.
#[inline]
pub fn normal_shares([a, b, c]: [Vec3A; 3]) -> [Vec3A; 3] {
    let [ab, bc, ca] = [b - a, c - b, a - c];
    let area = ab.cross(bc);
    // Sines and cosines, each times the lengths of its corner's sides. The square of an area may not fit in 32 bits.
    let (sines, cosines) = (area.as_dvec3().length() as f32, -Vec3A::new(ab.dot(ca), bc.dot(ab), ca.dot(bc)));
    if !sines.is_normal() {
        return [Vec3A::ZERO; 3];
    }
    let right_angles = 1.0 - cosines / (cosines.abs() + sines);
    [area * right_angles.x, area * right_angles.y, area * right_angles.z]
}

/// A sum of shares at unit length, however small or large the mesh is. With no direction it is zero.
#[inline]
pub fn unit_normal(sum: Vec3A) -> Vec3A {
    (sum / sum.abs().max_element()).normalize_or_zero()
}

/// At each vertex, the smooth normal of the triangles that name it. The sums have one order, whatever the threads.
pub fn vertex_normals(positions: &[[f32; 3]], indices: &[u32]) -> Vec<[f32; 3]> {
    let mut sums = vec![Vec3A::ZERO; positions.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let shares = normal_shares(triangle.map(|index| positions[index as usize].into()));
        triangle.iter().zip(shares).for_each(|(&index, share)| sums[index as usize] += share);
    }
    // The spare element saves a mesh from copying the array to pad it.
    let mut normals = Vec::with_capacity(sums.len() + 1);
    normals.par_extend(sums.par_iter().with_min_len(CHUNK).map(|&sum| unit_normal(sum).to_array()));
    normals
}

/// An attribute with an element for each corner, from one with an element for each vertex. An empty one stays so.
pub fn at_corners<T: Copy + Send + Sync>(attribute: &[T], indices: &[u32]) -> Vec<T> {
    let indices = if attribute.is_empty() { &[] } else { indices };
    indices.par_iter().with_min_len(CHUNK).map(|&index| attribute[index as usize]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_normal_follows_the_areas_whatever_the_diagonals_and_the_scale() {
        // Rectangles of 3 by 1 and 4 by 1, which face +Z and +X and share the edge from vertex 0 to vertex 1.
        let fold = [[0, 0, 0], [0, 1, 0], [-3, 1, 0], [-3, 0, 0], [0, 0, -4], [0, 1, -4]];
        for front in [[0, 1, 2, 0, 2, 3], [0, 1, 3, 1, 2, 3]] {
            for scale in [1e-15, 1.0, 1e15] {
                let positions = fold.map(|point| point.map(|x: i8| f32::from(x) * scale));
                let normals = vertex_normals(&positions, &[&front[..], &[0, 4, 5, 0, 5, 1], &[0, 0, 1]].concat());
                for normal in &normals[..2] {
                    assert!(Vec3A::from(*normal).abs_diff_eq(Vec3A::new(0.8, 0.0, 0.6), 1e-6), "{normal:?}");
                }
            }
        }
    }
}
