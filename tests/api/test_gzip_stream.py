import random
import zlib

from upcount.api.gzip_stream import GzipStream


def test_each_flush_brings_all_that_was_written():
    rng, stream, reader = random.Random(1), GzipStream(), zlib.decompressobj(wbits=31)
    frames = [b"", *(rng.randbytes(size) for size in (1, 300, 5000, 9000, 70_000))]
    written = read = b""
    for _ in range(300):
        frame, flush = rng.choice(frames), rng.random() < 0.5
        written += frame
        read += reader.decompress(stream.compress(frame, flush=flush))
        if flush:
            assert read == written
            written = read = b""


def test_a_frame_that_repeats_the_last_costs_little():
    stream, frame = GzipStream(), random.Random(1).randbytes(5000)
    assert len(stream.compress(frame, flush=True)) > 5000
    assert len(stream.compress(frame, flush=True)) < 100
