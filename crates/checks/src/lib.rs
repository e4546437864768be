//! What the tests of frames share.
