api: ze
level: 1
runtime: {libraries: [libze_loader]}
