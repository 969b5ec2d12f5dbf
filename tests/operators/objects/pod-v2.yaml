apiVersion: v1
kind: Pod
metadata: {name: solo}
spec: {containers: [{name: c, image: "solo:2"}]}
