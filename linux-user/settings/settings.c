/*
 * qemu-lid's settings, from flags, variables and config files
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>
#include "linux-user/guest/machine.h"
#include "linux-user/settings/config-file.h"
#include "linux-user/settings/location.h"
#include "linux-user/settings/settings.h"

#define CONFIG_NAME "qemu-lid.conf"
#define SYSTEM_CONFIG "/etc/" CONFIG_NAME

typedef enum SettingKind {
    KIND_LIDS,
    KIND_DIRECTORIES,
    KIND_NAMES,
    KIND_SWITCH,                /* a boolean whose flag takes no value */
    KIND_BOOLEAN,
    KIND_PATH,
    KIND_SIZE,
    KIND_TEXT,
} SettingKind;

typedef struct Setting {
    void *field;
    SettingKind kind;
    const char *key;
    const char *flag;
    const char *variable;
    bool is_per_guest;          /* each has its own key, with a prefix */
    /* What each source said, as a flag of a child would say it. */
    GPtrArray *values[SETTING_SOURCE_COUNT];
} Setting;

typedef struct ConfigOrigin {
    SettingSource source;
    const char *directory;      /* of the config file, if it is one */
} ConfigOrigin;

Settings settings;

#define OWN_SETTING(field, kind, flag, variable, argument, help) \
    { &settings.field, KIND_##kind, flag, flag, variable },

static Setting table[] = {
    SETTINGS_OPTIONS(OWN_SETTING)
    { &settings.sysroot, KIND_PATH, "sysroot", "L", "QEMU_LD_PREFIX", true },
    { &settings.cpu, KIND_TEXT, "cpu", "cpu", "QEMU_CPU", true },
};
static Setting *const table_end = table + G_N_ELEMENTS(table);

#define GUEST_KEYS(name, key_prefix) { #name, key_prefix },

static const struct {
    const char *name;
    const char *key_prefix;
} guests[] = { GUEST_LIST(GUEST_KEYS) };

static uid_t starting_euid;

bool settings_trusts(const char *path)
{
    return !settings.secure || location_is_roots(path);
}

static char *parse_boolean(const char *text, GError **error)
{
    static const char *const words[] = {
        "off", "on", "no", "yes", "n", "y", "false", "true", "0", "1",
    };

    for (int i = 0; i < G_N_ELEMENTS(words); i++) {
        if (!g_ascii_strcasecmp(text, words[i])) {
            return g_strdup(words[i % 2]);
        }
    }
    config_error(error, "expected 'on' or 'off', not '%s'", text);
    return NULL;
}

static char *parse_size(const char *text, GError **error)
{
    static const char units[] = "KMGT";
    char *end;
    uint64_t size = g_ascii_strtoull(text, &end, 10);
    const char *unit;
    int shift = 0;

    end += strspn(end, " ");
    unit = *end ? strchr(units, g_ascii_toupper(*end)) : NULL;
    if (unit) {
        shift = 10 * (unit - units + 1);
        end += 1 + (end[1] == 'i');
    }
    end += g_ascii_toupper(*end) == 'B';
    if (!g_ascii_isdigit(*text) || *end || size > (INT64_MAX >> shift)) {
        config_error(error, "expected a size such as 500M or 2G, not '%s'",
                     text);
        return NULL;
    }
    return g_strdup_printf("%" G_GUINT64_FORMAT, size << shift);
}

/* Children may run elsewhere, so paths are made absolute at once. */
static char *parse_path(const char *text, const ConfigOrigin *origin)
{
    const char *home = settings.secure ? NULL : getenv("HOME");

    if (!*text || !strcmp(text, "off")) {
        return g_strdup("");
    }
    if (origin->directory && g_str_has_prefix(text, "~/")) {
        return home ? location_absolute(text + 2, home) : g_strdup("");
    }
    return location_absolute(text, origin->directory);
}

static char *parse_lid(const char *text, const ConfigOrigin *origin)
{
    g_autofree char *path = NULL;

    if (strpbrk(text, "/.")) {
        path = parse_path(text, origin);
    }
    if (path && (strchr(text, '/') ||
                 g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        return g_steal_pointer(&path);
    }
    return g_strdup(text);
}

static char *parse_item(const Setting *setting, const char *text,
                        const ConfigOrigin *origin, GError **error)
{
    switch (setting->kind) {
    case KIND_LIDS:
        return parse_lid(text, origin);
    case KIND_DIRECTORIES:
    case KIND_PATH:
        return parse_path(text, origin);
    case KIND_SWITCH:
    case KIND_BOOLEAN:
        return parse_boolean(text, error);
    case KIND_SIZE:
        return parse_size(text, error);
    default:
        return g_strdup(text);
    }
}

static bool is_list(const Setting *setting)
{
    return setting->kind == KIND_LIDS || setting->kind == KIND_DIRECTORIES ||
           setting->kind == KIND_NAMES;
}

static char **split(const Setting *setting, const char *text,
                    SettingSource source)
{
    char *const whole[] = { (char *)text, NULL };

    if (setting->kind == KIND_DIRECTORIES && source != SETTING_INHERITED) {
        return g_strsplit(text, ":", -1);
    }
    if (setting->kind == KIND_NAMES ||
        (setting->kind == KIND_LIDS && source != SETTING_INHERITED &&
         source != SETTING_FLAG)) {
        return g_strsplit(text, ",", -1);
    }
    return g_strdupv((char **)whole);
}

static bool add(Setting *setting, const char *text, const ConfigOrigin *origin,
                GError **error)
{
    g_auto(GStrv) items = split(setting, text, origin->source);
    GPtrArray **values = &setting->values[origin->source];

    for (char **item = items; *item; item++) {
        g_autofree char *value = NULL;

        if (origin->directory && is_list(setting)) {
            g_strstrip(*item);
        }
        value = parse_item(setting, *item, origin, error);
        if (!value) {
            return false;
        }
        if (*value || !is_list(setting)) {
            *values = *values ?: g_ptr_array_new();
            g_ptr_array_add(*values, g_steal_pointer(&value));
        }
    }
    return true;
}

static Setting *find_flag(const char *flag)
{
    for (Setting *setting = table; setting < table_end; setting++) {
        if (!strcmp(setting->flag, flag)) {
            return setting;
        }
    }
    return NULL;
}

bool settings_has_flag(const char *flag)
{
    return find_flag(flag);
}

bool settings_set_flag(const char *flag, const char *value, GError **error)
{
    ConfigOrigin origin = {
        .source = settings.inherited ? SETTING_INHERITED : SETTING_FLAG,
    };

    if (!add(find_flag(flag), value ?: "on", &origin, error)) {
        g_prefix_error(error, "-%s: ", flag);
        return false;
    }
    return true;
}

static bool read_variables(GError **error)
{
    ConfigOrigin origin = { .source = SETTING_VARIABLE };

    for (Setting *setting = table; setting < table_end; setting++) {
        const char *value = getenv(setting->variable);

        if (value && *value && !add(setting, value, &origin, error)) {
            g_prefix_error(error, "%s: ", setting->variable);
            return false;
        }
    }
    return true;
}

static int key_count(const Setting *setting)
{
    return setting->is_per_guest ? G_N_ELEMENTS(guests) : 1;
}

static const char *key_prefix(const Setting *setting, int guest)
{
    return setting->is_per_guest ? guests[guest].key_prefix : "";
}

static bool refuse_key(const char *key, GError **error)
{
    g_autoptr(GString) keys = g_string_new(NULL);

    for (Setting *setting = table; setting < table_end; setting++) {
        for (int i = 0; i < key_count(setting); i++) {
            g_string_append_printf(keys, " %s%s", key_prefix(setting, i),
                                   setting->key);
        }
    }
    return config_error(error, "unknown key '%.80s'; the keys are:%s", key,
                        keys->str);
}

static bool set_key(const char *key, const char *value, void *origin,
                    GError **error)
{
    for (Setting *setting = table; setting < table_end; setting++) {
        for (int i = 0; i < key_count(setting); i++) {
            const char *prefix = key_prefix(setting, i);
            bool is_anothers = setting->is_per_guest &&
                               strcmp(guests[i].name, guest_machine->abi->name);

            if (g_str_has_prefix(key, prefix) &&
                !strcmp(key + strlen(prefix), setting->key)) {
                return !*value ? config_error(error, "'%s' has no value", key) :
                       is_anothers || add(setting, value, origin, error);
            }
        }
    }
    return refuse_key(key, error);
}

bool settings_parse_file(const char *path, const char *text, size_t size,
                         SettingSource source, GError **error)
{
    g_autofree char *directory = g_path_get_dirname(path);
    ConfigOrigin origin = { source, directory };

    return config_file_parse(path, text, size, set_key, &origin, error);
}

static bool read_file(const char *path, SettingSource source, GError **error)
{
    g_autofree char *text = NULL;
    struct stat st;
    ssize_t size = 0;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

    if (fd < 0) {
        return errno == ENOENT || errno == ENOTDIR || errno == EACCES ||
               config_error(error, "%s: %s", path, g_strerror(errno));
    }
    /* After su or sudo, HOME may still be another user's. */
    if (!fstat(fd, &st) && settings_trusts(path) &&
        (source != SETTING_USER_FILE || !st.st_uid || st.st_uid == geteuid())) {
        size = MIN(st.st_size, CONFIG_FILE_MAX_SIZE) + 1;
        text = g_malloc(size);
        size = read(fd, text, size);
    }
    if (size < 0) {
        config_error(error, "%s: %s", path, g_strerror(errno));
    }
    close(fd);
    return size > 0 ? settings_parse_file(path, text, size, source, error) :
                      size == 0;
}

static bool read_files(GError **error)
{
    g_autofree char *in_prefix = location_in_prefix("etc/" CONFIG_NAME);
    g_autofree char *home = location_xdg("XDG_CONFIG_HOME", ".config");
    g_autofree char *users = g_build_filename(home ?: "", CONFIG_NAME, NULL);

    return read_file(SYSTEM_CONFIG, SETTING_SYSTEM_FILE, error) &&
           (!strcmp(in_prefix, SYSTEM_CONFIG) ||
            read_file(in_prefix, SETTING_PREFIX_FILE, error)) &&
           (settings.secure || !home ||
            read_file(users, SETTING_USER_FILE, error));
}

/*
 * Returns what the strongest source said, unless it is below @weakest.
 * Search directories and names add up instead, strongest first.
 */
static GPtrArray *effective_values(const Setting *setting, int weakest)
{
    GPtrArray *result = g_ptr_array_new();

    for (int source = SETTING_SOURCE_COUNT - 1; source >= weakest; source--) {
        const GPtrArray *values = setting->values[source];

        if (!values) {
            continue;
        }
        for (int i = is_list(setting) ? 0 : values->len - 1; i < values->len;
             i++) {
            const char *value = values->pdata[i];

            if (!is_list(setting) || *value != '/' || settings_trusts(value)) {
                g_ptr_array_add(result, (char *)value);
            }
        }
        if (setting->kind != KIND_DIRECTORIES && setting->kind != KIND_NAMES) {
            break;
        }
    }
    return result;
}

static void add_default(const char *flag, const char *value)
{
    Setting *setting = find_flag(flag);
    GPtrArray **values = &setting->values[SETTING_DEFAULT];

    *values = *values ?: g_ptr_array_new();
    g_ptr_array_add(*values, g_strdup(value));
}

static bool cache_was_switched_off(void)
{
    g_autoptr(GPtrArray) values = effective_values(find_flag("tb-cache"),
                                                   SETTING_DEFAULT + 1);

    return values->len && !*(char *)values->pdata[0];
}

char *settings_user_store(void)
{
    g_autofree char *home = location_xdg("XDG_DATA_HOME", ".local/share");

    return home ? g_build_filename(home, "qemu-lid/native", NULL) : NULL;
}

/* A container's home would go into its image, and may be missing. */
static char *default_cache(bool has_container_mounts)
{
    g_autofree char *home = location_xdg("XDG_CACHE_HOME", ".cache");

    if (has_container_mounts) {
        return g_strdup_printf(CONTAINER_OWN_CACHES "/%u", starting_euid);
    }
    return home ? g_build_filename(home, "qemu-lid", NULL) : NULL;
}

static void add_defaults(void)
{
    g_autofree char *store = settings_user_store();
    g_autofree char *built = location_beside_self("libs");
    g_autofree char *installed = location_in_prefix("share/qemu-lid/libs");
    bool has_container_mounts = g_str_has_prefix(location_self(),
                                                 CONTAINER_BUNDLE "/");
    g_autofree char *cache = default_cache(has_container_mounts);

    add_default("lid", "auto");
    add_default("lid-path", access(built, F_OK) ? installed : built);
    if (store && !settings.secure && !settings.inherited) {
        add_default("lid-libs", store);
    }
    add_default("tb-cache", cache && !settings.secure ? cache : "");
    add_default("tb-cache-system",
                cache_was_switched_off() ? "" :
                has_container_mounts ? CONTAINER_HOSTS_CACHE : SYSTEM_CACHE);
    add_default("tb-cache-size", "1073741824");
    add_default("child-exec", "on");
}

static void store(const Setting *setting)
{
    g_autoptr(GPtrArray) values = effective_values(setting, SETTING_DEFAULT);
    char *value = values->len ? values->pdata[0] : (char *)"";

    switch (setting->kind) {
    case KIND_LIDS:
    case KIND_DIRECTORIES:
    case KIND_NAMES:
        g_ptr_array_add(values, NULL);
        *(char ***)setting->field = g_strdupv((char **)values->pdata);
        break;
    case KIND_SWITCH:
    case KIND_BOOLEAN:
        *(bool *)setting->field = !strcmp(value, "on");
        break;
    case KIND_SIZE:
        *(uint64_t *)setting->field = g_ascii_strtoull(value, NULL, 10);
        break;
    default:
        *(char **)setting->field = *value ? value : NULL;
    }
}

bool settings_finish(GError **error)
{
    /* The tool calls this again after each of its own options. */
    for (Setting *setting = table; setting < table_end; setting++) {
        for (int source = 0; source < SETTING_FLAG; source++) {
            if (source != SETTING_INHERITED) {
                g_clear_pointer(&setting->values[source], g_ptr_array_unref);
            }
        }
    }
    settings.secure = getauxval(AT_SECURE);
    starting_euid = geteuid();
    if ((!settings.secure && !read_variables(error)) ||
        (!settings.inherited && !read_files(error))) {
        return false;
    }
    add_defaults();
    for (Setting *setting = table; setting < table_end; setting++) {
        store(setting);
    }
    if (settings.secure) {
        settings.tb_cache = NULL;
    }
    /* Calls and blocks are counted only for a report. */
    if (settings.profile && !settings.report) {
        settings.report = g_strdup("/dev/null");
    }
    return true;
}

/* The default cache and store depend on HOME, which the guest may change. */
static bool inherits_default(const Setting *setting)
{
    if (setting->field == &settings.tb_cache_system) {
        return !settings.tb_cache && !cache_was_switched_off();
    }
    return (setting->field == &settings.tb_cache ||
            setting->field == &settings.lid_libs) && geteuid() == starting_euid;
}

void settings_append_flags(GPtrArray *argv)
{
    for (Setting *setting = table; setting < table_end; setting++) {
        g_autoptr(GPtrArray) values = effective_values(
            setting, SETTING_DEFAULT + !inherits_default(setting));

        if (setting->kind == KIND_LIDS && !settings.lids[0]) {
            g_ptr_array_add(values, (char *)"none");
        }
        for (int i = 0; i < values->len; i++) {
            if (setting->kind != KIND_SWITCH || *(bool *)setting->field) {
                g_ptr_array_add(argv, g_strconcat("-", setting->flag, NULL));
            }
            if (setting->kind != KIND_SWITCH) {
                g_ptr_array_add(argv, g_strdup(values->pdata[i]));
            }
        }
    }
}
