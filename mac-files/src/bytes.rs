//! Big-endian reads that answer `None` past the end, since every offset comes from the input.

pub(crate) trait BigEndian {
    fn slice_at(&self, offset: usize, length: usize) -> Option<&[u8]>;

    fn array_at<const N: usize>(&self, offset: usize) -> Option<[u8; N]> {
        self.slice_at(offset, N)?.try_into().ok()
    }

    fn u8_at(&self, offset: usize) -> Option<u8> {
        self.array_at(offset).map(u8::from_be_bytes)
    }

    fn u16_at(&self, offset: usize) -> Option<u16> {
        self.array_at(offset).map(u16::from_be_bytes)
    }

    fn u32_at(&self, offset: usize) -> Option<u32> {
        self.array_at(offset).map(u32::from_be_bytes)
    }

    /// A 16-bit size or offset.
    fn size16_at(&self, offset: usize) -> Option<usize> {
        self.u16_at(offset).map(usize::from)
    }

    /// A 32-bit size or offset.
    fn size32_at(&self, offset: usize) -> Option<usize> {
        self.u32_at(offset)?.try_into().ok()
    }

    /// The characters of a Pascal string.
    fn pascal_at(&self, offset: usize) -> Option<&[u8]> {
        let length = self.u8_at(offset)?;
        self.slice_at(offset + 1, length.into())
    }

    fn holds_at(&self, offset: usize, signature: &[u8]) -> bool {
        self.slice_at(offset, signature.len()) == Some(signature)
    }
}

impl BigEndian for [u8] {
    fn slice_at(&self, offset: usize, length: usize) -> Option<&[u8]> {
        self.get(offset..)?.get(..length)
    }
}
