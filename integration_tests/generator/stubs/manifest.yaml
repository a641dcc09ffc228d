api: shapes
level: 1
runtime: {libraries: [libshapes]}
