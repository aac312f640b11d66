/* Returns NULL unless @number is such a call. */
CallHandler *plain_handler(int number);

CallHandler plain_process_memory, plain_epoll_pwait2;

#endif
