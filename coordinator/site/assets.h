// The files of web/, and Prism, as rules.mk builds them into the program.
#pragma once

#include "proto/base/bytes.h"

extern const struct bytes asset_style_css, asset_site_js, asset_prism_js;
