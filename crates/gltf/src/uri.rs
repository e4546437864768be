//! What a buffer's or an image's URI stands for.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use pellucid_io::Source;
use percent_encoding::percent_decode_str;

use crate::fault::{Result, invalid};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The content of a data URI, or `None` for any other URI.
pub fn data(uri: &str) -> Option<Result<Vec<u8>>> {
    uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("data:"))?;
    let Some((kind, payload)) = uri.split_once(',') else { return Some(Err(invalid!("its data URI has no comma"))) };
    let unescaped = || percent_decode_str(payload);
    if !kind.to_ascii_lowercase().ends_with(";base64") {
        return Some(Ok(unescaped().collect()));
    }
    // Some encoders wrap their lines, or escape `+` and `=`.
    let cleaned = || unescaped().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<u8>>();
    let bytes = BASE64.decode(payload).or_else(|_| BASE64.decode(cleaned()));
    Some(bytes.map_err(|error| invalid!("its data URI is not valid base64: {error}")))
}

/// The path that a URI names. Some exporters do not escape a `%` in a file's name, so a file named as written wins
/// where none has the unescaped name.
pub fn path(uri: &str, source: &Source) -> String {
    let unescaped = percent_decode_str(uri).decode_utf8_lossy();
    let as_written =
        unescaped != uri && source.open_reference(&unescaped).is_err() && source.open_reference(uri).is_ok();
    if as_written { uri.to_owned() } else { unescaped.into_owned() }
}
