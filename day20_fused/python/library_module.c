/**
 * @file
 * The Python module `fwt_cuda._library`: fwt.h for Python. `_library.pyi` describes its functions.
 *
 * The module uses only CPython's limited API, and knows a tensor only as an object with a method
 * `data_ptr`. So one build of it serves every later Python, and every version of PyTorch.
 */
#define Py_LIMITED_API 0x030a0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <fwt.h>

enum { NO_FORMAT = -1 };

/** All arguments of a call but its arrays, its scale and its stream. Python keeps it as bytes. */
typedef struct {
    size_t length, batch;
    int format; /**< An ::fwt_format, or NO_FORMAT for fwt_transform(). */
    fwt_options options;
} prepared_call;

/** The arrays of run(), in the order of its arguments. */
enum { INPUT, MATRIX, PRE, POST, SCRATCH, OUTPUT, SCALES, TENSOR_SCALE, ARRAY_COUNT };

static PyObject *data_ptr_name;

static PyObject *prepare(PyObject *Py_UNUSED(module), PyObject *arguments, PyObject *keywords)
{
    // Each line of names has one string of the format below, and one group of its addresses.
    // clang-format off
    static char *names[] = {
        "length", "batch", "inner", "input_stride", "output_stride", "inner_first",
        "type", "output_type", "block", "pad", "order", "family", "transpose",
        "pre_length", "post_length", "float32_multipliers",
        "format", "group", "clip", "power_of_two_scales",
        "round_scales_up", "scale_layout", "tensor_scale_is_given", NULL};
    prepared_call call = {.format = NO_FORMAT, .options = FWT_DEFAULT_OPTIONS};
    fwt_options *o = &call.options;

    if (!PyArg_ParseTupleAndKeywords(
            arguments, keywords, "nn|nnnp" "iinpnip" "nnp" "indp" "pip", names,
            &call.length, &call.batch, &o->inner, &o->input_stride, &o->output_stride, &o->inner_first,
            &o->type, &o->output_type, &o->block, &o->pad, &o->order, &o->family, &o->transpose,
            &o->pre_length, &o->post_length, &o->float32_multipliers,
            &call.format, &o->group, &o->clip, &o->power_of_two_scales,
            &o->round_scales_up, &o->scale_layout, &o->tensor_scale_is_given))
        return NULL;
    // clang-format on
    return PyBytes_FromStringAndSize((const char *)&call, sizeof call);
}

/** The address of a tensor's first element, or NULL for None. It may set Python's exception. */
static void *address_of(PyObject *tensor)
{
    if (tensor == Py_None)
        return NULL;

    PyObject *number = PyObject_CallMethodObjArgs(tensor, data_ptr_name, NULL);
    void *address = number != NULL ? PyLong_AsVoidPtr(number) : NULL;

    Py_XDECREF(number);
    return address;
}

static fwt_status queue(prepared_call *call, void *const *arrays)
{
    fwt_options *o = &call->options;

    o->matrix = arrays[MATRIX];
    o->pre = arrays[PRE];
    o->post = arrays[POST];
    o->scratch = arrays[SCRATCH];
    o->tensor_scale = arrays[TENSOR_SCALE];
    if (call->format == NO_FORMAT)
        return fwt_transform(arrays[INPUT], arrays[OUTPUT], call->length, call->batch, o);
    return fwt_quantize(arrays[INPUT], arrays[OUTPUT], arrays[SCALES], call->length, call->batch,
                        (fwt_format)call->format, o);
}

static PyObject *run(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    enum { CALL, SCALE, STREAM, FIRST_ARRAY };
    void *arrays[ARRAY_COUNT] = {NULL};
    prepared_call call;

    if (count <= FIRST_ARRAY + OUTPUT || count > FIRST_ARRAY + ARRAY_COUNT ||
        PyBytes_Size(arguments[CALL]) != sizeof call)
        return PyErr_Format(PyExc_TypeError, "run() takes the bytes from prepare(), a scale, a "
                                             "stream, and six to eight tensors");
    memcpy(&call, PyBytes_AsString(arguments[CALL]), sizeof call);
    call.options.scale = PyFloat_AsDouble(arguments[SCALE]);
    if (!PyErr_Occurred())
        call.options.stream = PyLong_AsVoidPtr(arguments[STREAM]);
    for (Py_ssize_t i = FIRST_ARRAY; i < count && !PyErr_Occurred(); i++)
        arrays[i - FIRST_ARRAY] = address_of(arguments[i]);
    if (PyErr_Occurred())
        return NULL;

    // A launch waits while the stream's queue is full, so other Python threads may run meanwhile.
    PyThreadState *thread = PyEval_SaveThread();
    const fwt_status status = queue(&call, arrays);
    PyEval_RestoreThread(thread);
    return PyLong_FromLong(status);
}

static PyObject *hadamard_order(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    Py_ssize_t length;

    if (!PyArg_ParseTuple(arguments, "n", &length))
        return NULL;
    return PyLong_FromSize_t(fwt_hadamard_order(length));
}

static PyObject *hadamard_matrix(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    Py_ssize_t order;
    int family;

    if (!PyArg_ParseTuple(arguments, "ni", &order, &family))
        return NULL;
    if (order < 1 || fwt_hadamard_matrix(order, family, FWT_FLOAT32, NULL) != FWT_SUCCESS)
        return PyErr_Format(PyExc_ValueError, "no Hadamard matrix of order %zd is built in", order);

    PyObject *entries = PyByteArray_FromStringAndSize(NULL, order * order * sizeof(float));
    if (entries != NULL)
        fwt_hadamard_matrix(order, family, FWT_FLOAT32, PyByteArray_AsString(entries));
    return entries;
}

static PyObject *status_message(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    int status;

    if (!PyArg_ParseTuple(arguments, "i", &status))
        return NULL;
    return PyUnicode_FromString(fwt_status_message(status));
}

/** Gives the module the constant `FWT_NAME` of fwt.h as `NAME`. True if that fails. */
#define FAILS_TO_ADD(module, name) (PyModule_AddIntConstant(module, #name, FWT_##name) < 0)

PyMODINIT_FUNC PyInit__library(void)
{
    // The table has one type for all functions, and the flags tell Python each one's real type.
    static PyMethodDef functions[] = {
        {"prepare", (PyCFunction)(void (*)(void))prepare, METH_VARARGS | METH_KEYWORDS},
        {"run", (PyCFunction)(void (*)(void))run, METH_FASTCALL},
        {"hadamard_order", hadamard_order, METH_VARARGS},
        {"hadamard_matrix", hadamard_matrix, METH_VARARGS},
        {"status_message", status_message, METH_VARARGS},
        {NULL}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_library", NULL, -1, functions};

    data_ptr_name = PyUnicode_InternFromString("data_ptr");

    PyObject *module = data_ptr_name != NULL ? PyModule_Create(&definition) : NULL;
    if (module == NULL || FAILS_TO_ADD(module, MAX_ORDER) || FAILS_TO_ADD(module, SCRATCH_BYTES) ||
        FAILS_TO_ADD(module, FAMILY_QUAROT) || FAILS_TO_ADD(module, FAMILY_DAO) ||
        FAILS_TO_ADD(module, OVERLAP) || FAILS_TO_ADD(module, UNSUPPORTED) ||
        FAILS_TO_ADD(module, TOO_LONG) || FAILS_TO_ADD(module, CUDA_ERROR)) {
        Py_XDECREF(module);
        return NULL;
    }
    return module;
}
