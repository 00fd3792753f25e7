/* Declares the generator's types in CTF 2. The text has ' for each double quote until it is done.
 */
#include <string.h>

#include "generator_types.h"

static void mend_quotes(struct ctf_bytes *out) {
    for (char *quote = (char *)out->data; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
}

static void declare_number(struct ctf_bytes *out, const struct node *node) {
    const char *sign = node->is_signed ? "signed-integer" : "unsigned-integer";
    if (node->is_variable) {
        ctf_bytes_print(out, "'type':'variable-length-%s'", sign);
        return;
    }
    ctf_bytes_print(out, "'type':'fixed-length-%s','length':%u,'alignment':%u,'byte-order':'%s'",
                    node->kind == FLOAT ? "floating-point-number" : sign, node->bits,
                    node->alignment, node->big_endian ? "big-endian" : "little-endian");
    if (node->is_reversed) {
        ctf_bytes_print(out, ",'bit-order':'%s'",
                        node->big_endian ? "first-to-last" : "last-to-first");
    }
}

static void declare_bytes(struct ctf_bytes *out, const struct node *node) {
    if (node->kind == STRING) {
        ctf_bytes_print(out, "'type':'null-terminated-string'");
    } else if (node->kind == BLOB) {
        ctf_bytes_print(out, "'type':'static-length-blob','length':%u", node->length);
    } else {
        ctf_bytes_print(out, "'type':'static-length-string','length':%u",
                        node->length * (node->code_unit ? node->code_unit : 1));
    }
    if (node->kind != BLOB && node->code_unit) {
        ctf_bytes_print(out, ",'encoding':'utf-%u%s'", 8 * node->code_unit,
                        node->big_endian ? "be" : "le");
    }
}

/* NOLINTBEGIN(misc-no-recursion): types nest, as far as the generator draws them. */

static void declare(struct ctf_bytes *out, const struct node *node, const struct node *nodes);

static void declare_members(struct ctf_bytes *out, const struct node *node,
                            const struct node *nodes) {
    if (node->kind == VARIANT) {
        ctf_bytes_print(out, "'type':'variant','options':[");
    } else {
        ctf_bytes_print(out, "'type':'structure','minimum-alignment':%u,'member-classes':[",
                        node->length);
    }
    for (unsigned i = 0; i < node->child_count; i++) {
        ctf_bytes_print(out, "%s\n{'name':'f%td',", i > 0 ? "," : "", node->children[i] - nodes);
        if (node->kind == VARIANT) {
            ctf_bytes_print(out, "'selector-field-ranges':[[%u,%u]],", 2 * i, 2 * i + 1);
        }
        ctf_bytes_print(out, "'field-class':");
        declare(out, node->children[i], nodes);
        ctf_bytes_print(out, "}");
    }
    ctf_bytes_print(out, "]");
}

static void declare(struct ctf_bytes *out, const struct node *node, const struct node *nodes) {
    ctf_bytes_print(out, "{");
    if (node->source) {
        ctf_bytes_print(out, "'%s-field-location':{'path':['f%td']},",
                        node->kind == SEQUENCE ? "length" : "selector", node->source - nodes);
    }
    if (node->kind == STRUCTURE || node->kind == VARIANT) {
        declare_members(out, node, nodes);
    } else if (node->kind == STRING || node->kind == TEXT || node->kind == BLOB) {
        declare_bytes(out, node);
    } else if (node->child_count == 0) {
        declare_number(out, node);
    } else {
        if (node->kind == ARRAY) {
            ctf_bytes_print(out, "'type':'static-length-array','length':%u,'element-",
                            node->length);
        } else if (node->kind == SEQUENCE) {
            ctf_bytes_print(out, "'type':'dynamic-length-array','element-");
        } else {
            ctf_bytes_print(out, "'type':'optional','selector-field-ranges':[[5,5],[1,1],[3,3]],'");
        }
        ctf_bytes_print(out, "field-class':");
        declare(out, node->children[0], nodes);
    }
    ctf_bytes_print(out, "}");
}

/* NOLINTEND(misc-no-recursion) */

void declare_ctf2_event(struct ctf_bytes *out, unsigned id, const struct node *payload,
                        const struct node *nodes) {
    ctf_bytes_print(out, "\x1e{'type':'event-record-class','id':%u,'name':'e%u',", id, id);
    ctf_bytes_print(out, "'payload-field-class':");
    declare(out, payload, nodes);
    ctf_bytes_print(out, "}\n");
    mend_quotes(out);
}

void declare_ctf2_stream(struct ctf_bytes *out, bool big_endian, unsigned time_bits) {
    const struct {
        const char *name;
        unsigned bits;
        unsigned alignment;
        const char *role;
    } aliases[] = {{"magic", 32, 8, "'packet-magic-number'"},
                   {"time", 64, 8, "'default-clock-timestamp'"},
                   {"end", 64, 8, "'packet-end-default-clock-timestamp'"},
                   {"content", 32, 8, "'packet-content-length'"},
                   {"size", 32, 8, "'packet-total-length'"},
                   {"number", 32, 8, "'packet-sequence-number'"},
                   {"cpu_id", 8, 8, ""},
                   {"short", 5, 1, "'event-record-class-id'"},
                   {"id", 32, 8, "'event-record-class-id'"},
                   {"low", time_bits, 1, "'default-clock-timestamp'"}};
    ctf_bytes_print(out, "\x1e{'type':'preamble','version':2,"
                         "'uuid':[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15]}\n");
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
        ctf_bytes_print(out, "\x1e{'type':'field-class-alias','name':'%s','field-class':{",
                        aliases[i].name);
        declare_number(out, &(struct node){.bits = aliases[i].bits,
                                           .alignment = aliases[i].alignment,
                                           .big_endian = big_endian});
        ctf_bytes_print(out, ",'roles':[%s]}}\n", aliases[i].role);
    }
#define M(alias) "{'name':'" #alias "','field-class':'" #alias "'}"
    /* clang-format off */
    ctf_bytes_print(out,
        "\x1e{'type':'trace-class','packet-header-field-class':{'type':'structure',"
        "'member-classes':[" M(magic) ",{'name':'uuid','field-class':"
        "{'type':'static-length-blob','length':16,'roles':['metadata-stream-uuid']}}]}}\n"
        "\x1e{'type':'clock-class','id':'c','frequency':1000000,'origin':'unix-epoch',"
        "'offset-from-origin':{'seconds':1000,'cycles':7}}\n"
        "\x1e{'type':'data-stream-class','default-clock-class-id':'c',\n"
        "'packet-context-field-class':{'type':'structure','member-classes':["
        M(time) "," M(end) "," M(content) "," M(size) "," M(number) "," M(cpu_id) "]},\n"
        "'event-record-header-field-class':{'type':'structure','minimum-alignment':8,"
        "'member-classes':[" M(short) ",{'name':'v','field-class':{'type':'variant',"
        "'selector-field-location':{'origin':'event-record-header','path':['short']},'options':["
        "{'selector-field-ranges':[[0,30]],'field-class':'low'},"
        "{'selector-field-ranges':[[31,31]],'field-class':{'type':'structure',"
        "'member-classes':[" M(id) "," M(time) "]}}]}}]}}\n");
    /* clang-format on */
    mend_quotes(out);
}
