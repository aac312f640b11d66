/* SPDX-License-Identifier: GPL-2.0-or-later */
library "libtuned.so.1";

const si8 *tuned_side();
const si8 *tuned_option(si32 index);
si32 tuned_limit(si32 which);
void tuned_release(si32 *major, si32 *minor);
const si8 *tuned_home();
si32 tuned_setting(si32 which, ui32 *value);
void tuned_print_config();

trait "options" [each(tuned_option), ignore("BY=*")];
trait "limits" [call(tuned_limit), with(0), with(1), with(2), with(3), with(4), with(5), with(-9)];
trait "settings" [call(tuned_setting), with(0), with(1)];
trait "file" [file_version];
trait "release" [call(tuned_release), at_least];
trait "banner" [text("Tuned [0-9]*"), words, only("[0-9]*")];
trait "extras" [exports(tuned_extra)];
trait "home" [call(tuned_home), bridge("TUNED_CONFIG=*/config")];
