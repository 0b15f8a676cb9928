"""Sum 1..100 in a TensorFlow while loop, built and run through the C API."""

import numpy as np

from ferrule.presets import tensorflow as tf


def finish(description):
    return tf.TF_Output(oper=tf.TF_FinishOperation(description), index=0)


def constant(graph, name, value):
    description = tf.TF_NewOperation(graph, "Const", name)
    tf.TF_SetAttrTensor(description, "value", tf.tensor(value, np.int32))
    tf.TF_SetAttrType(description, "dtype", tf.TF_INT32)
    return finish(description)


def operation(graph, kind, name, *inputs):
    description = tf.TF_NewOperation(graph, kind, name)
    for value in inputs:
        tf.TF_AddInput(description, value)
    return finish(description)


def run(graph, output):
    with tf.TF_NewSession(graph, tf.TF_NewSessionOptions()) as session:
        (result,) = tf.TF_SessionRun(session, None, [], [], [output], [], None)
    return np.asarray(result)


def sum_up_to(limit):
    graph = tf.TF_NewGraph()
    loop = tf.TF_NewWhile(graph, [constant(graph, "i", 1), constant(graph, "total", 0)])
    loop.name = "sum"

    cond = loop.cond_graph
    last = constant(cond, "last", limit)
    loop.cond_output = operation(cond, "LessEqual", "more", loop.cond_inputs[0], last)

    body = loop.body_graph
    i, total = loop.body_inputs
    loop.body_outputs[0] = operation(body, "AddV2", "next", i, constant(body, "one", 1))
    loop.body_outputs[1] = operation(body, "AddV2", "add", total, i)

    _, result = tf.TF_FinishWhile(loop)
    return int(run(graph, result))


if __name__ == "__main__":
    print(sum_up_to(100))
