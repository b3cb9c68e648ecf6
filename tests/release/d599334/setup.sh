# Runs in the folder of each case. It leaves two dead VMs there: c_vm, and a JVM named W.
mkdir -p empty perfdata/hsperfdata_app
cp "$FIXTURES/jdk17-g1.perfdata" perfdata/hsperfdata_app/4000000
VMPULSE_DIR=segments c_vm
cp "$RELEASE/segments/c_vm.vmpulse" saved.vmpulse
