//! Typed arrays from strided, quantised and sparse bytes.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use crate::buffers::Buffers;
use crate::fault::{Result, Within, ensure, invalid};
use crate::schema::{Accessor, Whole};

/// Elements that one thread converts at a time.
const CHUNK: usize = 1 << 16;

/// Room at the end of each array, so that `Mesh::new` can pad it in place.
const SPARE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl Component {
    fn from_code(Whole(code): Whole) -> Result<Self> {
        let by_code = [Self::I8, Self::U8, Self::I16, Self::U16, Self::I32, Self::U32, Self::F32];
        by_code.get(code.wrapping_sub(5120)).copied().ok_or_else(|| invalid!("{code} is not a component type"))
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
        }
    }
}

/// Which elements to read, in rising order.
pub enum Selection {
    Run(Range<usize>),
    List(Vec<u32>),
}

impl Selection {
    fn place_of(&self, element: usize) -> Option<usize> {
        match self {
            Self::Run(run) => run.contains(&element).then(|| element - run.start),
            Self::List(list) => list.binary_search(&(element as u32)).ok(),
        }
    }
}

/// Elements whose bytes are all there.
pub struct Array<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// 0 for an accessor of zeros, whose bytes are one element.
    pub stride: usize,
    pub count: usize,
    pub component: Component,
    /// Components in an element.
    pub width: usize,
    pub normalized: bool,
    /// Which elements are replaced, and by what.
    pub sparse: Option<Box<[Array<'a>; 2]>>,
}

/// Checks that an accessor's data lies within its buffer, and returns the accessor.
pub fn checked<'a>(buffers: &Buffers<'a>, index: Whole) -> Result<&'a Accessor> {
    let accessor = buffers.document.accessors.at(index)?;
    let check = || {
        let component = Component::from_code(accessor.component_type)?;
        let size = component.size() * accessor.element as usize;
        if let Some(view) = accessor.buffer_view {
            extent(buffers, view, accessor.byte_offset, accessor.count, size)?;
        }
        if let Some(sparse) = &accessor.sparse {
            extent(buffers, sparse.values.buffer_view, sparse.values.byte_offset, sparse.count, size)?;
        }
        Ok(accessor)
    };
    check().within("accessor", index)
}

/// The bytes that `count` elements span in a view, and their stride.
fn extent(
    buffers: &Buffers<'_>,
    view: Whole,
    offset: Whole,
    count: Whole,
    size: usize,
) -> Result<(Range<usize>, usize)> {
    let stride = buffers.document.buffer_views.at(view)?.byte_stride.filter(|stride| stride.0 > 0);
    let stride = stride.map_or(size, |stride| stride.0);
    ensure!(stride >= size, "its elements have {size} bytes, but buffer view {view} has a stride of {stride}");
    let span = count.0.checked_sub(1).map_or(0, |steps| steps.saturating_mul(stride).saturating_add(size));
    let (end, length) = (offset.0.saturating_add(span), buffers.view_length(view)?);
    ensure!(end <= length, "its count of {count} needs {end} bytes, but buffer view {view} has only {length}");
    Ok((offset.0..end, stride))
}

impl<'a> Array<'a> {
    /// An accessor whose elements have one of these numbers of components.
    pub fn new(buffers: &'a Buffers<'_>, index: Whole, widths: RangeInclusive<usize>) -> Result<Self> {
        Self::of(buffers, buffers.document.accessors.at(index)?)
            .and_then(|array| array.having(widths))
            .within("accessor", index)
    }

    fn of(buffers: &'a Buffers<'_>, accessor: &Accessor) -> Result<Self> {
        let stored = |view: Option<Whole>, offset, count: Whole, code, width: usize| -> Result<Self> {
            let component = Component::from_code(code)?;
            let (bytes, stride) = match view {
                Some(view) => {
                    let (range, stride) = extent(buffers, view, offset, count, component.size() * width)?;
                    (&buffers.view(view)?[range], stride)
                }
                None => (&[0; 64][..], 0),
            };
            let normalized = accessor.normalized;
            Ok(Self { bytes: bytes.into(), stride, count: count.0, component, width, normalized, sparse: None })
        };
        let (code, width) = (accessor.component_type, accessor.element as usize);
        let mut array = stored(accessor.buffer_view, accessor.byte_offset, accessor.count, code, width)?;
        if let Some(sparse) = &accessor.sparse {
            let (places, values) = (&sparse.indices, &sparse.values);
            let places = stored(Some(places.buffer_view), places.byte_offset, sparse.count, places.component_type, 1)?;
            if let Some(place) = places.indices()?.into_iter().find(|&place| place as usize >= array.count) {
                return Err(invalid!("sparse index {place} is out of range: there are {} elements", array.count));
            }
            let values = stored(Some(values.buffer_view), values.byte_offset, sparse.count, code, width)?;
            array.sparse = Some(Box::new([places, values]));
        }
        Ok(array)
    }

    /// Refuses elements with another number of components.
    pub fn having(self, widths: RangeInclusive<usize>) -> Result<Self> {
        let (found, wanted) = (self.width, widths.start());
        ensure!(widths.contains(&found), "its elements have {found} components where {wanted} are needed");
        Ok(self)
    }

    pub fn all(&self) -> Selection {
        Selection::Run(0..self.count)
    }

    /// Components that the elements lack are taken from `fill`, and spare ones are left out.
    pub fn floats<const N: usize>(&self, selection: &Selection, fill: [f32; N]) -> Vec<[f32; N]> {
        if self.component == Component::F32 && self.width >= N {
            return self.gather(selection, &|bytes| {
                let components = &bytes.as_chunks().0[..N];
                std::array::from_fn(|k| f32::from_le_bytes(components[k]))
            });
        }
        self.gather(selection, &|bytes| {
            std::array::from_fn(|k| if k < self.width { self.float(bytes, k) } else { fill[k] })
        })
    }

    /// The first component of each element, as an index.
    pub fn indices(&self) -> Result<Vec<u32>> {
        Ok(match self.component {
            Component::I8 | Component::U8 => self.gather(&self.all(), &|bytes| bytes[0].into()),
            Component::I16 | Component::U16 => {
                self.gather(&self.all(), &|bytes| u16::from_le_bytes(nth(bytes, 0)).into())
            }
            Component::I32 | Component::U32 => self.gather(&self.all(), &|bytes| u32::from_le_bytes(nth(bytes, 0))),
            Component::F32 => return Err(invalid!("indices must be integers, not floats")),
        })
    }

    fn float(&self, bytes: &[u8], k: usize) -> f32 {
        let (value, full) = match self.component {
            Component::I8 => (f32::from(bytes[k].cast_signed()), 127.0),
            Component::U8 => (f32::from(bytes[k]), 255.0),
            Component::I16 => (f32::from(i16::from_le_bytes(nth(bytes, k))), 32767.0),
            Component::U16 => (f32::from(u16::from_le_bytes(nth(bytes, k))), 65535.0),
            Component::I32 => (i32::from_le_bytes(nth(bytes, k)) as f32, i32::MAX as f32),
            Component::U32 => (u32::from_le_bytes(nth(bytes, k)) as f32, u32::MAX as f32),
            Component::F32 => return f32::from_le_bytes(nth(bytes, k)),
        };
        if self.normalized { (value / full).max(-1.0) } else { value }
    }

    /// The selection must lie within the array.
    fn gather<T: Send>(&self, selection: &Selection, convert: &(impl Fn(&[u8]) -> T + Sync)) -> Vec<T> {
        let (bytes, stride) = (&*self.bytes, self.stride);
        let read = |element: usize| convert(&bytes[element * stride..]);
        let mut out = Vec::new();
        match selection {
            Selection::Run(run) => {
                out.reserve_exact(run.len() + SPARE);
                out.par_extend(run.clone().into_par_iter().with_min_len(CHUNK).map(read));
            }
            Selection::List(list) => {
                out.reserve_exact(list.len() + SPARE);
                out.extend(list.iter().map(|&element| read(element as usize)));
            }
        }
        if let Some([places, values]) = self.sparse.as_deref() {
            for (k, element) in places.indices().unwrap_or_default().into_iter().enumerate() {
                if let Some(place) = selection.place_of(element as usize) {
                    out[place] = convert(&values.bytes[k * values.stride..]);
                }
            }
        }
        out
    }
}

fn nth<const N: usize>(bytes: &[u8], k: usize) -> [u8; N] {
    bytes.as_chunks().0[k]
}
