/**
 * @file
 * The Python module `fwt_cuda._layouts`, which reads how tensors lie in memory.
 *
 * Every eager call does that for each of its tensors, to find its plan. DLPack, the format in which
 * array libraries exchange tensors, gives the shape, strides, type and device in one call. Reading
 * them as a tensor's attributes would take three times as long.
 */
#define Py_LIMITED_API 0x030a0000
#include <Python.h>

#include <stdbool.h>
#include <stdint.h>

enum { MAX_TENSORS = 8, MAX_AXES = 64, DLPACK_COMPLEX = 5 };

/** DLPack's DLTensor, which is the start of what a capsule named "dltensor" points to. */
typedef struct {
    void *data;
    int32_t device_type, device_id, ndim;
    uint8_t type_code, type_bits;
    uint16_t type_lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} dlpack_tensor;

typedef struct {
    size_t count;
    int64_t words[MAX_TENSORS * (6 + 2 * MAX_AXES)];
} description;

static PyObject *tensor_type, *parameter_type, *to_dlpack;
static PyObject *is_neg_name, *is_conj_name, *storage_offset_name;

/** Calls a method that takes nothing and gives an integer or a bool. -1 if it raises. */
static long long ask(PyObject *tensor, PyObject *method_name)
{
    PyObject *answer = PyObject_CallMethodObjArgs(tensor, method_name, NULL);
    const long long number = answer != NULL ? PyLong_AsLongLong(answer) : -1;

    Py_XDECREF(answer);
    return number;
}

static bool has_values_in_memory(PyObject *tensor, const dlpack_tensor *t)
{
    // PyTorch negates and conjugates lazily, by a flag that DLPack does not carry.
    if (ask(tensor, is_neg_name) != 0 ||
        (t->type_code == DLPACK_COMPLEX && ask(tensor, is_conj_name) != 0))
        return false;

    // Empty tensors and autograd's lazy zeros have a storage that starts at address 0.
    const long long offset = ask(tensor, storage_offset_name);
    return offset >= 0 && (uintptr_t)t->data + t->byte_offset > (uint64_t)offset * t->type_bits / 8;
}

static void append_layout(description *d, const dlpack_tensor *t)
{
    const int64_t header[] = {t->ndim,      t->device_type, t->device_id,
                              t->type_code, t->type_bits,   t->type_lanes};

    for (size_t i = 0; i < sizeof header / sizeof *header; i++)
        d->words[d->count++] = header[i];
    for (int axis = 0; axis < t->ndim; axis++) {
        d->words[d->count++] = t->shape[axis];
        d->words[d->count++] = t->strides[axis];
    }
}

/** False if the tensor is not plain. Python's exception may then be set. */
static bool append_tensor(description *d, PyObject *tensor)
{
    PyObject *type = (PyObject *)Py_TYPE(tensor);

    if (type != tensor_type && type != parameter_type)
        return false;

    PyObject *capsule = PyObject_CallFunctionObjArgs(to_dlpack, tensor, NULL);
    const dlpack_tensor *t = capsule != NULL ? PyCapsule_GetPointer(capsule, "dltensor") : NULL;
    const bool is_plain = t != NULL && t->ndim <= MAX_AXES && has_values_in_memory(tensor, t);

    if (is_plain)
        append_layout(d, t);
    Py_XDECREF(capsule);
    return is_plain;
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *tensors)
{
    const Py_ssize_t count = PyTuple_Size(tensors);
    description d;
    bool are_plain = count >= 0 && count <= MAX_TENSORS;

    d.count = 0;
    for (Py_ssize_t i = 0; i < count && are_plain; i++) {
        PyObject *tensor = PyTuple_GetItem(tensors, i);

        if (tensor == Py_None)
            d.words[d.count++] = -1; // A tensor's layout starts with its number of axes.
        else
            are_plain = append_tensor(&d, tensor);
    }
    if (are_plain)
        return PyBytes_FromStringAndSize((const char *)d.words, d.count * sizeof *d.words);
    if (count < 0)
        return NULL;
    PyErr_Clear(); // DLPack refuses sparse, batched and meta tensors, none of which is plain.
    Py_RETURN_NONE;
}

static PyObject *import_from(const char *module_name, const char *name)
{
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *found = module != NULL ? PyObject_GetAttrString(module, name) : NULL;

    Py_XDECREF(module);
    return found;
}

static bool keep(PyObject **place, PyObject *object)
{
    *place = object;
    return object != NULL;
}

PyMODINIT_FUNC PyInit__layouts(void)
{
    static PyMethodDef functions[] = {{"describe", describe, METH_O}, {NULL}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_layouts", NULL, -1, functions};
    const bool has_all = keep(&tensor_type, import_from("torch", "Tensor")) &&
                         keep(&parameter_type, import_from("torch.nn", "Parameter")) &&
                         keep(&to_dlpack, import_from("torch.utils.dlpack", "to_dlpack")) &&
                         keep(&is_neg_name, PyUnicode_InternFromString("is_neg")) &&
                         keep(&is_conj_name, PyUnicode_InternFromString("is_conj")) &&
                         keep(&storage_offset_name, PyUnicode_InternFromString("storage_offset"));

    return has_all ? PyModule_Create(&definition) : NULL;
}
