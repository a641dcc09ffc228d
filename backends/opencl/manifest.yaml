# docs/adding-an-api.md explains each key.
api: opencl
name: cl
aliases: [opencl]
level: 1
runtime: {libraries: [libOpenCL]}
