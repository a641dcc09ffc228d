api: abacus
level: 1
runtime: {libraries: [libabacus]}
