// Short ways to write values and callbacks.

// A value of any type, with all of its bits zero.
static inline EthoValue etho_zero(EthoType kind) {
    EthoValue value;
    memset(&value, 0, sizeof value);
    value.kind = kind;
    return value;
}

// No value.
static inline EthoValue etho_nothing(void) { return etho_zero(ETHO_TYPE_NOTHING); }

// A `bool`.
static inline EthoValue etho_bool(bool boolean) {
    EthoValue value = etho_zero(ETHO_TYPE_BOOL);
    value.data.boolean = boolean;
    return value;
}

// An `int`, or as a time, a number of ticks.
static inline EthoValue etho_int(int64_t integer) {
    EthoValue value = etho_zero(ETHO_TYPE_INT);
    value.data.integer = integer;
    return value;
}

// A `float`.
static inline EthoValue etho_float(float number) {
    EthoValue value = etho_zero(ETHO_TYPE_FLOAT);
    value.data.number = number;
    return value;
}

// A `duration`.
static inline EthoValue etho_nanoseconds(int64_t nanoseconds) {
    EthoValue value = etho_zero(ETHO_TYPE_DURATION);
    value.data.nanoseconds = nanoseconds;
    return value;
}

// A `duration`.
static inline EthoValue etho_milliseconds(int32_t milliseconds) {
    return etho_nanoseconds(milliseconds * INT64_C(1000000));
}

// A `duration`.
static inline EthoValue etho_seconds(double seconds) {
    return etho_nanoseconds(etho_nanoseconds_in(seconds));
}

// A `vec3`.
static inline EthoValue etho_vec3(float x, float y, float z) {
    EthoValue value = etho_zero(ETHO_TYPE_VEC3);
    value.data.vector[0] = x;
    value.data.vector[1] = y;
    value.data.vector[2] = z;
    return value;
}

// A `vec2`.
static inline EthoValue etho_vec2(float x, float y) {
    EthoValue value = etho_vec3(x, y, 0);
    value.kind = ETHO_TYPE_VEC2;
    return value;
}

// The bytes of a string, without its NUL. Null has none.
static inline EthoBytes etho_bytes(const char *text) {
    EthoBytes bytes = {text, text ? strlen(text) : 0};
    return bytes;
}

// A `text` or an enum's variant. It only points to the string.
static inline EthoValue etho_text(const char *text) {
    EthoValue value = etho_zero(ETHO_TYPE_TEXT);
    value.data.text = etho_bytes(text);
    return value;
}

// An `agent`, or with 0, `none`.
static inline EthoValue etho_agent(EthoAgent agent) {
    EthoValue value = etho_zero(ETHO_TYPE_AGENT);
    value.data.agent = agent;
    return value;
}

// A list, a map or a record, as in etho_collection(ETHO_TYPE_LIST, ETHO_VALUES(etho_int(3))). It
// only points to its parts.
static inline EthoValue etho_collection(EthoType kind, EthoValues parts) {
    EthoValue value = etho_zero(kind);
    value.data.parts.items = parts.items;
    value.data.parts.count = parts.count;
    return value;
}

// A callback whose data needs no destructor.
static inline EthoCallback etho_callback(void (*function)(void *data, const EthoCall *call),
                                         void *data) {
    EthoCallback callback = {function, {data, NULL}};
    return callback;
}

#ifndef __cplusplus
// A payload, as in ETHO_VALUES(etho_text("tea"), etho_int(3)).
#define ETHO_VALUES(...)                                                                           \
    ((EthoValues){(const EthoValue[]){__VA_ARGS__},                                                \
                  sizeof((const EthoValue[]){__VA_ARGS__}) / sizeof(EthoValue)})
// An empty payload.
#define ETHO_NO_VALUES ((EthoValues){NULL, 0})
// For a guard or an action that is left out.
#define ETHO_NO_CALLBACK etho_callback(NULL, NULL)
#endif
