"""The name `thapi` is Argonne's, so this package has that of its command."""

from __future__ import annotations

from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Iprof(AutotoolsPackage):  # type: ignore[misc]
    """A THAPI-compatible tracer of OpenCL, CUDA, Level Zero and MPI programs."""

    # The checkout that holds this recipe.
    git = Path(__file__).resolve().parents[6].as_uri()
    build_directory = "spack-build"

    license("MIT")
    version("main", branch="main")

    variant("opencl", default=True, description="The OpenCL backend")
    variant("cuda", default=False, description="The CUDA backends")
    variant("level_zero", default=False, description="The Level Zero backend")
    variant("mpi", default=True, description="The MPI backend, which serves every MPI")
    variant("stacks", default=True, description="Call stacks and CPU sampling")
    conflicts("~opencl~cuda~level_zero", msg="at least one backend is needed")

    depends_on("c", type="build")
    for tool in (
        "autoconf",
        "automake@1.16:",
        "libtool",  # Spack's autoreconf step asks for it
        "pkgconfig",
        "python@3.9:",
        "py-jinja2",
        "py-pyyaml",
        "py-libclang",
    ):
        depends_on(tool, type="build")
    depends_on("jansson@2.11:")
    depends_on("sqlite@3.26:")
    depends_on("libiberty+pic")
    depends_on("opencl-c-headers@2021.04.29:", when="+opencl", type="build")
    depends_on("cuda@12:", when="+cuda", type="build")
    depends_on("oneapi-level-zero@1.7:", when="+level_zero", type="build")
    depends_on("mpi@3:", when="+mpi", type="build")
    depends_on("xxhash@0.8:", type="build")
    depends_on("libunwind@1.3:", when="+stacks")
    depends_on("elfutils@0.171:", when="+stacks")

    def configure_args(self) -> list[str]:
        backends = {"opencl": "opencl-c-headers", "cuda": "cuda", "level-zero": "oneapi-level-zero"}
        arguments = [
            f"--with-{name}={self.spec[headers].prefix}"
            if self.spec.satisfies("+" + name.replace("-", "_"))
            else f"--without-{name}"
            for name, headers in backends.items()
        ]
        mpi = f"--with-mpi={self.spec['mpi'].prefix}" if self.spec.satisfies("+mpi") else "--without-mpi"
        return [*arguments, mpi, *self.with_or_without("stacks"), "--without-lttng"]
