#pragma once

void start(void);
void launch_as(const char *name);
