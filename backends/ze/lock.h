/*
 * The lock over all of this backend's records. A thread may take it again. Unlike the tracer's, it
 * is held across calls into the driver, though none that waits for a device.
 */
#pragma once

void ze_lock(void);
void ze_unlock(void);
