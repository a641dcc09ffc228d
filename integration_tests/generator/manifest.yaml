api: toy
level: 1
runtime: {libraries: [libtoy]}
