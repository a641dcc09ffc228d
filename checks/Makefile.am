# Checks that users run on their own hardware, from the installed tree.
cudachecksdir = $(pkgdatadir)/checks/cuda
if WITH_CUDA
dist_cudachecks_SCRIPTS = checks/cuda/check.py
dist_cudachecks_DATA = \
	checks/cuda/blas.cu \
	checks/cuda/comparing.py \
	checks/cuda/launch_cost.cu \
	checks/cuda/reference.cu \
	checks/cuda/support.cu \
	checks/cuda/training.py \
	checks/cuda/workloads.cu
endif
