"""Compile every kernel that a sweep launches for an H100, which needs no GPU, and print their names."""

import os

os.environ.pop("TRITON_INTERPRET", None)

import torch
import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from eatm.inference.batch import Batch, Run
from eatm.inference.gibbs.cuda.blocked import TritonSampler
from tests.oracles import corpus_of

POINTERS = {torch.float32: "*fp32", torch.int16: "*i16", torch.int32: "*i32", torch.int64: "*i64"}

for transitions in (False, True):
    sampler = TritonSampler(Batch([Run(corpus_of([[[0, 1]]], 2))], 10, transitions, torch.device("cpu")))
    for launch in sampler.launches:
        arguments = sampler.arguments(launch)
        constants = {name: value for name, value in arguments.items() if name.isupper()}
        signature = {
            name: "constexpr"
            if name in constants
            else POINTERS[value.dtype]
            if torch.is_tensor(value)
            else "i32"
            for name, value in arguments.items()
        }
        source = ASTSource(launch.kernel, signature, constants)
        binary = triton.compile(source, target=GPUTarget("cuda", 90, 32), options={"num_warps": launch.warps})
        assert binary.asm["cubin"]
        print(launch.kernel.__name__)
