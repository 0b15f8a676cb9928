"""What `ferrule init` reads from comments, annotations and the habits of large libraries."""

import pytest

from ferrule.draft import draft_rules
from ferrule.driver.anchoring import make_preset
from ferrule.driver.pipeline import read_api
from ferrule.patterns import listed
from ferrule.plan import make_plan
from ferrule.rules import (
    Consumes,
    Handle,
    Length,
    Methods,
    Nullable,
    Out,
    Raises,
    Transient,
)
from support import require_header, write_header

HEADER = """
#include <stddef.h>
#define _Out_
#define _In_opt_
#define _In_reads_(n)

typedef struct Codec { int x; } Codec;
/** Makes a Codec. Give it back with codec_free_context(). */
Codec *codec_alloc_context(void);
int codec_close(Codec *c);
void codec_free_context(Codec **c);

typedef struct Media Media;
/** Allocate a Media. media_free() can be used to free it. */
Media *media_get_blank(void);
/** The result must be closed with media_end_input(), so that its file is not leaked. */
int media_open_input(Media **out, const char *url);
/** Do not free the result with media_free(). */
Media *media_get_active(void);
Media *media_of_codec(Codec *c);
Media *media_beside(int n);
void media_free(Media *m);
void media_end_input(Media **m);

typedef struct image image;
image *image_new(int width);
image *image_from_file(const char *path);
image *image_scale(const image *source, int factor);
image *image_ref(image *i);
void image_unref(image *i);
int image_width(const image *i);
int image_height(const image *i);
void codec_set_image(Codec *c, image *i);
/** @i: (transfer full): the picture */
void codec_show(Codec *c, image *i);

typedef struct keymap keymap;
keymap *keymap_new(void);
void keymap_free(keymap *k);
void map_free(keymap *k);
void keymap_freeze(keymap *k);
void keymap_freelist(keymap *k);

typedef struct widget widget;
widget *widget_new(void);
widget *widget_ref(widget *w);
widget *widget_ref_sink(widget *w);
void widget_unref(widget *w);

typedef struct layer layer;
void object_drop(void *object);
#define CLEANUP(T, f) static inline void auto_cleanup_##T(T **p) { f(*p); }
CLEANUP(layer, object_drop)
layer *layer_new(void);

struct picture;
struct box;
typedef long hid;
hid HFopen(const char *name);
int HFclose(hid file);
hid HScreate(int rank);
int HSclose(hid space);
/** Release the identifier with HSclose(). */
hid HFget_space(hid file);
hid HFget_driver(hid file);

int bounds_get(hid space, size_t start[], size_t end[]);
int select_at(hid space, const size_t *corner);
int selection_get(hid space, size_t *corner);
/** @param[out] stride An array with one step for each dimension. */
int steps_get(hid space, size_t *stride);
typedef unsigned char **Rows;
unsigned read_rows(hid id, Rows rows, unsigned max_rows);
void read_line(void *dst, int w, int dst_element_size);
int next_rune(const unsigned char *src, unsigned *dst, int len);
/** The head is a frame header (9 bytes). The length is that of what follows. */
void send_frame(const unsigned char *head, size_t length);
void swap_triples(unsigned char *tp, long n);
void luv_to_xyz(unsigned, float *);
int picture_to_bitmap(struct picture **the_picture, int mode);
void text_get_extents(Codec *c, int n_glyphs, int *glyphs, struct box *extents);
void user_to_device(Codec *c, double *x, double *y);
typedef struct { int version; int level; } Config;
void config_use(Codec *c, const Config *config);
void config_get(Codec *c, Config *config);

typedef struct { int x, y; } Point;
void pen_move(Codec *c, const Point *to);
void pen_get_place(Codec *c, Point *place);
void weigh(Codec *c,
           int *grams_total, /* OUT: in grams */
           int *tare);
void annotated(_In_reads_(k) const int *a, int k, _In_opt_ const char *tag, _Out_ long *sum);
/** @param label A name, or NULL.
 *  @param title Must not be NULL.
 *  @param place *place may be NULL. */
void describe(const char *label, const char *title, Codec **place);

/** The line is valid only during the callback. */
typedef int (*on_point)(const Point *point, void *user_data);
int points_foreach(Codec *c, on_point visit, void *user_data);
void points_set_foreach_handler(Codec *c, on_point visit);

typedef enum { LIB_OK, LIB_BUSY } lib_status;
const char *lib_strerror(lib_status code);
lib_status lib_start(void);
lib_status lib_pause(void);
lib_status lib_stop(void);
"""


def draft(**fields):
    api = read_api(make_preset(fields.pop("headers"), fields))
    return api, draft_rules(api)


def in_force(suggestions):
    return [rule for each in suggestions if each.confident for rule in each.rules]


def destructors(rules):
    handles = (rule for rule in rules if isinstance(rule, Handle))
    return {maker: rule.destroy for rule in handles for maker in listed(rule.create)}


def single_outputs(rules):
    counted = {(rule.target, rule.pointer) for rule in rules if isinstance(rule, Length)}
    return {(rule.function, rule.param) for rule in rules if isinstance(rule, Out)} - counted


@pytest.fixture(scope="module")
def drafted():
    return draft(headers=write_header(HEADER))


def test_the_rules_plan_with_and_without_the_doubtful_ones(drafted):
    api, suggestions = drafted
    for rules in (in_force(suggestions), [rule for each in suggestions for rule in each.rules]):
        assert make_plan(api, name="drafted", rules=rules).handles


def test_each_maker_has_its_own_destructor_and_no_lender_has_one(drafted):
    assert destructors(in_force(drafted[1])) == {
        "codec_alloc_context": "codec_free_context",
        "media_get_blank": "media_free",
        "media_open_input": "media_end_input",
        **dict.fromkeys(
            ["image_new", "image_from_file", "image_scale", "image_ref"], "image_unref"
        ),
        "keymap_new": "keymap_free",
        "layer_new": "object_drop",
        "HFopen": "HFclose",
        **dict.fromkeys(["HScreate", "HFget_space"], "HSclose"),
    }


def test_accepting_one_doubtful_maker_accepts_no_other(drafted):
    offered = [destructors(each.rules) for each in drafted[1] if not each.confident]
    assert {"media_of_codec": "media_free"} in offered
    assert {"media_beside": "media_free"} in offered


def test_no_array_or_input_is_a_single_output(drafted):
    assert single_outputs(in_force(drafted[1])) == {
        ("media_open_input", "out"),
        ("pen_get_place", "place"),
        ("weigh", "grams_total"),
        ("weigh", "tare"),
        ("annotated", "sum"),
    }
    for rule in (Out("read_rows", "rows"), Out("text_get_extents", "glyphs")):
        assert rule not in in_force(drafted[1])


@pytest.mark.parametrize(
    ("kind", "wanted"),
    [
        (
            Length,
            [
                Length("read_rows", "rows", "max_rows"),
                Length("text_get_extents", "glyphs", "n_glyphs"),
                Length("annotated", "a", "k"),
            ],
        ),
        (Consumes, [Consumes("codec_show", "i"), Consumes("map_free", 0)]),
        (Methods, [Methods("image", "image_")]),
        (Transient, [Transient("points_foreach", "visit"), Transient("on_point", "point")]),
        (
            Nullable,
            [
                Nullable("annotated", "tag"),
                Nullable("describe", "label"),
                Nullable("points_foreach", "user_data"),
            ],
        ),
        (Raises, []),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_exactly_these_rules_are_in_force(drafted, kind, wanted):
    assert [rule for rule in in_force(drafted[1]) if isinstance(rule, kind)] == wanted


def test_counted_references_are_retained(drafted):
    handles = [rule for rule in in_force(drafted[1]) if isinstance(rule, Handle)]
    assert {rule.type: rule.retain for rule in handles if rule.retain} == {"image": "image_ref"}


@pytest.mark.parametrize(
    "rule",
    [
        Consumes("codec_set_image", "i"),
        Raises(["lib_start", "lib_pause", "lib_stop"], message="lib_strerror"),
    ],
    ids=repr,
)
def test_what_a_header_cannot_settle_is_offered(drafted, rule):
    assert [each.confident for each in drafted[1] if rule in each.rules] == [False]


def test_ffmpeg_closes_what_it_opens():
    require_header("libavformat/avformat.h", "libavformat-dev")
    rules = in_force(draft(headers=["libavformat/avformat.h", "libavcodec/avcodec.h"])[1])
    found = destructors(rules)
    assert found["avformat_open_input"] == "avformat_close_input"
    assert found["avformat_alloc_context"] == "avformat_free_context"
    assert found["avcodec_alloc_context3"] == "avcodec_free_context"
    assert "avcodec_close" not in found.values()


def test_hdf5_has_integer_handles_and_no_array_as_one_output():
    require_header("hdf5/serial/hdf5.h", "libhdf5-dev")
    rules = in_force(draft(headers="hdf5.h", packages="hdf5")[1])
    found = destructors(rules)
    assert (found["H5Fopen"], found["H5Dget_space"]) == ("H5Fclose", "H5Sclose")
    assert found.get("H5Gget_create_plist", "H5Pclose") == "H5Pclose"
    arrays = {"dims", "maxdims", "start", "end", "dim", "offset", "memb_map", "memb_name"}
    assert not [each for each in single_outputs(rules) if each[1] in arrays]


def test_libjpeg_is_given_its_rows():
    require_header("jpeglib.h", "libjpeg-dev")
    rules = in_force(draft(headers=["stdio.h", "jpeglib.h"], only="jpeg_*")[1])
    assert Length("jpeg_read_scanlines", "scanlines", "max_lines") in rules
    assert not [rule for rule in rules if isinstance(rule, Out | Handle)]
