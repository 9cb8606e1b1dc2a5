//! A built-in stand-in for the Macintosh ROM and System.
