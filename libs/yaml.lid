/*
 * LibYAML
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
library "libyaml-0.so.2" [stateful, package("libyaml-0-2")];

include "generated/debian-12/yaml.lid";

[guest] yaml_get_version, yaml_get_version_string;
trait "version" [call(yaml_get_version_string)];
