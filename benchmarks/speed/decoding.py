def decoding(): pass
def guarantee(): pass
