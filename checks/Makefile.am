# Checks that users run on their own hardware, from the installed tree.
checksdir = $(pkgdatadir)/checks
dist_checks_DATA = checks/running.py checks/steps.py checks/under_sampling.py

counterschecksdir = $(checksdir)/counters
dist_counterschecks_SCRIPTS = checks/counters/check.py

zechecksdir = $(checksdir)/ze
if WITH_LEVEL_ZERO
dist_zechecks_SCRIPTS = checks/ze/check.py
dist_zechecks_DATA = checks/ze/saxpy.cpp checks/ze/transfers.c
endif

cudachecksdir = $(checksdir)/cuda
if WITH_CUDA
dist_cudachecks_SCRIPTS = checks/cuda/check.py
dist_cudachecks_DATA = \
	checks/cuda/blas.cu \
	checks/cuda/comparing.py \
	checks/cuda/correctness.py \
	checks/cuda/costs.py \
	checks/cuda/fft.cu \
	checks/cuda/jax_training.py \
	checks/cuda/lane.cu \
	checks/cuda/launch_cost.cu \
	checks/cuda/opencl.py \
	checks/cuda/queues.cu \
	checks/cuda/reference.cu \
	checks/cuda/support.cu \
	checks/cuda/timelines.py \
	checks/cuda/tools.py \
	checks/cuda/training.py \
	checks/cuda/workloads.cu
endif
