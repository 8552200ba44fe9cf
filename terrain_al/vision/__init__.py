"""Images in, arrays out: decoding, window descriptors, segmenters and ground projection."""
