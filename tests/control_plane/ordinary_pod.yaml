# The loader leaves out a pod that is for another scheduler. This is the same pod without its schedulerName, which
# observers/binding.kr then keeps from the default scheduler.
apiVersion: v1
kind: Pod
metadata: { name: solo }
spec:
  restartPolicy: Never
  containers: [{ name: main, image: example.invalid/app:v1 }]
